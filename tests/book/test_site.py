"""Read every page of the built site. Run `mkdocs build --strict` first."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.book.inspection import ROOT, SITE, faults

PAGES = {
    file.relative_to(SITE).as_posix(): file.read_text(encoding="utf-8")
    for file in sorted(SITE.rglob("index.html"))
}
WITH_SLIDERS = [page for page, html in PAGES.items() if "book-slider" in html]


def test_the_site_is_built_with_its_figures_and_exercises():
    assert PAGES, "Run `mkdocs build --strict` first."
    book = "".join(PAGES.values())
    assert book.count("<figure ") >= 30
    assert book.count('class="book-slider"') >= 6
    assert book.count('id="exercise-') >= 25


@pytest.mark.parametrize("page", PAGES)
def test_page_has_no_fault(tab, home, page):
    assert faults(tab, home + page) == []


@pytest.mark.parametrize("page", WITH_SLIDERS)
def test_sliders_move(tab, home, page):
    tab.goto(home + page)
    tab.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    for slider in tab.locator(".book-slider").all():
        seen = []
        for key in ("Home", "ArrowRight", "End"):
            slider.locator("input").press(key)
            # A locator refuses to choose if several frames are visible at once.
            frame = slider.locator("img:visible").get_attribute("src")
            name = slider.locator(".control span:visible").inner_text()
            seen.append((frame, name))
        frames = [image.get_attribute("src") for image in slider.locator("img").all()]
        assert [frame for frame, _ in seen] == [frames[0], frames[1], frames[-1]]
        assert seen[0][1] != seen[1][1]


def test_an_equation_leads_to_its_api_entry_and_its_tests_and_back(tab, home):
    tab.goto(home + "learning/risk/")
    links = tab.locator(".equation:has([id='eq-1.1a']) .links a")
    links.first.click()
    tab.wait_for_url("**/api/core/#mlbasics.core.risk.empirical_risk")
    tab.get_by_role("link", name="(1.1a)").click()
    tab.wait_for_url("**/learning/risk/#eq-1.1a")
    links.nth(1).click()
    tab.wait_for_url("**/checks/chapter-1/#tests-1.1a")
    assert '"1.1a"' in tab.locator("article .highlight").first.inner_text()


def test_after_back_a_slider_shows_the_frame_under_its_thumb(tab, home):
    tab.goto(home + "metric/knn/")
    slider = tab.locator(".book-slider").first
    slider.locator("input").press("End")
    last = slider.locator("img").last.get_attribute("src")
    tab.goto(home)
    tab.go_back()
    expect(slider.locator("input")).not_to_have_value("0")
    expect(slider.locator("img:visible")).to_have_attribute("src", last)


def copied(tab, block):
    block.get_by_title("Copy to clipboard").first.click()
    return tab.evaluate("navigator.clipboard.readText()")


def test_a_console_block_copies_its_commands_alone(tab, home):
    tab.goto(home + "metric/knn/")
    solution = tab.locator("#exercise-2 + .solution")
    solution.locator("summary").click()
    block = solution.locator(".highlight:has(.gp)")
    assert copied(tab, block) == "mlbasics check knn.py --task knn_predict"


def test_a_copied_card_runs_without_the_library(tab, home):
    tab.goto(home + "linear/losses/")
    code = copied(tab, tab.locator(".equation:has([id='eq-3.5a'])"))
    use = "print(Logistic().value(np.array([0.0]))[0])"
    program = f"import sys; sys.modules['mlbasics'] = None\n{code}\n{use}"
    assert float(subprocess.check_output([sys.executable, "-c", program])) == 1


def test_the_glossary_and_a_chapter_lead_to_each_other(tab, home):
    tab.goto(home + "manual/notation/")
    tab.locator("article").get_by_role("link", name="Parzen window").click()
    tab.wait_for_url("**/metric/parzen/")
    tab.locator(".terms").get_by_role("link", name="kernel").click()
    expect(tab.locator("tr:has(:target)")).to_contain_text("ядро")


def first_three(tab, query):
    """Search, and return the pages of the first three results."""
    box, results = (
        tab.get_by_placeholder("Search"),
        tab.locator(".md-search-result__item"),
    )
    box.fill("")
    box.press("End")
    expect(results).to_have_count(0)
    box.fill(query)
    box.press("End")
    expect(tab.locator(".md-search-result__meta")).to_contain_text("matching")
    links = "items => items.slice(0, 3).map(item => item.querySelector('a').pathname)"
    return [path.strip("/") for path in results.evaluate_all(links)]


def test_search_finds_every_equation_and_every_term_on_its_page(tab, home):
    wanted = {
        "2.5": "metric/loo",
        "LOO": "metric/loo",
        "SGD": "linear/sgd",
        "kNN": "metric/knn",
        "regularization": "linear/penalties",
        "парзеновское окно": "metric/parzen",
        "Отступ": "metric/margins",
        "overfitting": "learning/overfitting",
    }
    for page, html in PAGES.items():
        numbers = re.findall(r'id="eq-(.+?)"', html)
        wanted |= dict.fromkeys(numbers, page.removesuffix("/index.html"))
    glossary = (ROOT / "docs/manual/notation.md").read_text(encoding="utf-8")
    for page, russian, others in re.findall(
        r"\(\.\./(.+)\.md\) \|(.*)\|(.*)\|", glossary
    ):
        names = russian.split(",") + re.findall(r"\b[A-Z]{2,}\b", others)
        wanted |= {name.strip(): page for name in names if name.strip()}
    assert len(wanted) > 200
    tab.goto(home)
    found = {query: first_three(tab, query) for query in wanted}
    assert {q: pages for q, pages in found.items() if wanted[q] not in pages} == {}
