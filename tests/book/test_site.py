"""Read every page of the built site. Run `mkdocs build --strict` first."""

from pathlib import Path

import pytest

from tests.book.inspection import faults

SITE = Path(__file__).parents[2] / "site"
PAGES = {
    file.relative_to(SITE).as_posix(): file.read_text(encoding="utf-8")
    for file in sorted(SITE.rglob("index.html"))
}
WITH_SLIDERS = [page for page, html in PAGES.items() if "book-slider" in html]


@pytest.fixture(scope="module")
def home(serve):
    return serve(SITE)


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


def test_search_finds_a_topic(tab, home):
    tab.goto(home)
    tab.get_by_placeholder("Search").press_sequentially("overfitting")
    tab.locator(".md-search-result a[href*='learning/overfitting']").first.click()
    assert "Overfitting" in tab.locator("h1").inner_text()
