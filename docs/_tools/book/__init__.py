"""Turn the book's sources into plain Markdown pages, figures and generated pages."""

from dataclasses import dataclass
from pathlib import Path

from book import live, runtime
from book.cards import check_cards
from book.catalogue import Report, read_catalogue
from book.directives import check_exercises, expand_directives, find_placements
from book.generated import api_pages, check_pages, maths_font
from book.glossary import link_glossary, search_entries
from book.notebooks import Notebooks, data_path, notebook_path
from book.running import run_pages


@dataclass
class Book:
    """The content of each page and generated file, by its path under docs/.

    `search` holds more entries for the search index.
    """

    files: dict[str, str | bytes]
    search: list[dict[str, object]]


def assemble(root: Path, texts: dict[str, str], site: str, report: Report) -> Book:
    """Run the pages, and make all that the site holds besides.

    Args:
        root: The checkout.
        texts: The source of each page.
        site: The address at which notebooks look for the site.
        report: Takes one line for each fault found.
    """
    catalogue = read_catalogue(root, report)
    placements = find_placements(texts, catalogue, report)
    formulas = [path for e in catalogue.equations.values() for path in e.functions]
    results = run_pages(root, texts, formulas)
    check_cards(catalogue, [result.calls for result in results.values()], report)

    wheel, content = runtime.wheel()
    carried = {wheel: content}
    packages, obstacle = runtime.packages()
    if packages:
        carried |= live.python_files(packages, wheel, len(content), catalogue)
    else:
        report(f"The book is built without playgrounds and editors: {obstacle}.")
    files = {f"{runtime.FOLDER}/{name}": file for name, file in carried.items()}
    files |= maths_font() | api_pages(catalogue) | check_pages(catalogue)

    notebooks = Notebooks(site, f"{runtime.FOLDER}/{wheel}", catalogue, placements)
    pages = {}
    for path, result in results.items():

        def report_here(fault: str, path: str = path) -> None:
            report(f"{path}: {fault}")

        for fault in result.faults:
            report_here(fault)
        check_exercises(texts[path], report_here)
        text = live.add_editors(result.text) if packages else result.text
        text = live.add_playground(path, text, python=bool(packages))
        pages[path] = expand_directives(text, catalogue, placements, report_here)
        files[notebook_path(path)] = notebooks.make(path, result)
        files |= {data_path(n): (root / "docs" / n).read_bytes() for n in result.files}
        files |= result.images
    terms = link_glossary(texts, pages)
    return Book(files | pages, search_entries(catalogue, placements, terms))
