"""Download notebooks from the site, and run them in a Jupyter kernel."""

import io
import subprocess
import sys
import zipfile
from urllib.request import urlopen

import nbformat
import pytest

from tests.book.inspection import ROOT, SITE


def test_every_page_has_a_sound_notebook():
    pages = [page for page in ROOT.glob("docs/**/*.md") if "_tools" not in page.parts]
    notebooks = list(SITE.rglob("*.ipynb"))
    assert len(notebooks) == len(pages)
    for file in notebooks:
        nbformat.validate(nbformat.read(file, as_version=4))


# One has files, commands and tables; the other reads committed results.
@pytest.mark.parametrize("page", ["metric/loo/", "rotations/experiment/"])
def test_a_downloaded_notebook_runs(tab, home, page, tmp_path, monkeypatch):
    tab.goto(home + page)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download as a notebook").click()
    notebook = nbformat.read(download.value.path(), as_version=4)

    # The tests have the library already, so look at the wheel and do not install it.
    wheel = notebook.cells.pop(1).source.split()[3]
    assert wheel.startswith(home)
    with urlopen(wheel) as reply, zipfile.ZipFile(io.BytesIO(reply.read())) as archive:
        assert "mlbasics/oracle/__init__.py" in archive.namelist()
    nbformat.write(notebook, tmp_path / "page.ipynb")

    monkeypatch.delenv("MPLBACKEND", raising=False)
    command = [sys.executable, "-m", "jupyter", "execute", "--inplace", "page.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True)
    cells = nbformat.read(tmp_path / "page.ipynb", as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any("1 passed" in output.get("text", "") for output in outputs)
