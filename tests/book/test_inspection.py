"""The inspection of a page finds each kind of fault that it is meant to."""

import pytest

from tests.book.inspection import faults

HEAD = '<!doctype html><link rel="icon" href="data:,">'
WIDE = "overflow: auto; width: 5px; display: block"
CUE = "background-attachment: local"


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (r"\frac{1}{2}", "raw markup"),
        ("$x$", "raw markup"),
        ('<img src="absent.svg" alt="A picture">', "broken image"),
        ("<script>absent()</script>", "console error"),
        ("<script>console.error('no')</script>", "console error"),
        ('<img src="ELSEWHERE/a.svg" alt="A picture">', "outside request"),
        ('<div style="width: 600px">wide</div>', "sideways scroll at 390"),
        ('<div style="width: 2000px">wide</div>', "sideways scroll at 1280"),
        (f'<div class="equation"><code style="{WIDE}">long</code></div>', "clipped"),
        (f'<p style="{WIDE}">long</p>', "clipped at 390"),
        (f'<pre><code style="{WIDE}">long</code></pre>', "clipped at 683"),
        (f'<pre><code style="{WIDE}; {CUE}">long</code></pre>', "clipped at print"),
        (f'<div style="{WIDE}; {CUE}"><table><td>name</table></div>', "clipped at 390"),
    ],
)
def test_fault_is_found(tab, serve, tmp_path, body, fault):
    body = body.replace("ELSEWHERE/", serve(tmp_path))
    (tmp_path / "index.html").write_text(f"{HEAD}<article>{body}</article>")
    assert any(found.startswith(fault) for found in faults(tab, serve(tmp_path)))


def test_tex_in_code_is_no_fault(tab, serve, tmp_path):
    (tmp_path / "index.html").write_text(f"{HEAD}<article><code>$x$</code></article>")
    assert faults(tab, serve(tmp_path)) == []
