"""Turn the book's sources into plain Markdown pages, figures and generated pages."""

from pathlib import Path

from book.catalogue import Report, read_catalogue
from book.directives import check_exercises, expand_directives, find_placements
from book.generated import api_pages, check_pages, maths_font
from book.running import run_pages


def assemble(
    root: Path, texts: dict[str, str], report: Report
) -> dict[str, str | bytes]:
    """Return the content of each page and generated file, by its path under docs/.

    Args:
        root: The checkout.
        texts: The source of each page.
        report: Takes one line for each fault found.
    """
    catalogue = read_catalogue(root, report)
    placements = find_placements(texts, catalogue, report)
    files = maths_font() | api_pages(catalogue) | check_pages(catalogue)
    for path, result in run_pages(root, texts).items():

        def report_here(fault: str, path: str = path) -> None:
            report(f"{path}: {fault}")

        for fault in result.faults:
            report_here(fault)
        check_exercises(texts[path], report_here)
        files[path] = expand_directives(result.text, catalogue, placements, report_here)
        files |= result.images
    return files
