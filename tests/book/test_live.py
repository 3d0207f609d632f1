"""Do the exercises and use the playgrounds, with the real library in the browser."""

import json
import re
import subprocess
import sys
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.book.inspection import PHONE, ROOT, SITE, clipping

KNN = """import numpy as np

def knn_predict(X, y, U, k):
    rho = DISTANCE.sum(axis=2)
    return [np.bincount(y[rows[:k]]).argmax() for rows in rho.argsort(axis=1)]
"""
ASK = """async ([name, request]) => {
    const { Python } = await import("/assets/live/python.js");
    return new Python().ask(name, request);
}"""


@pytest.fixture
def reader(chromium, home):
    """Give a function that opens a page afresh; allow no error or outside request."""
    contexts, faults = [], []

    def visit(page, **options):
        contexts.append(context := chromium.new_context(**options))
        context.route(
            lambda url: not url.startswith(home), lambda r: faults.append(r.request.url)
        )
        tab = context.new_page()
        tab.set_default_timeout(60_000)
        tab.on("pageerror", faults.append)
        tab.goto(home + page)
        return tab

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def test_an_exercise_is_done_wrongly_and_then_rightly(reader, tmp_path):
    tab = reader("metric/knn/#exercise-2")
    bench = tab.locator("#exercise-2 .workbench")
    editor, report = bench.locator("textarea"), bench.locator(".report")

    def check(code):
        editor.fill(code)
        bench.get_by_role("button", name="Check").click()

    expect(editor).to_have_value(re.compile(r"def knn_predict\(X, y, U, k\)"))
    right = KNN.replace("DISTANCE", "((U[:, None] - X) ** 2)")
    editor.fill(right)
    tab.reload()
    expect(editor).to_have_value(right)
    assert tab.workers[1:] == []  # the first is the search's

    check("while True: print('again')")
    expect(bench.locator(".working")).to_contain_text("Python")
    expect(bench.locator(".working:visible")).to_contain_text("Running")
    bench.get_by_role("button", name="Stop").click()
    expect(report).to_have_text("Stopped.")
    check(KNN.replace("DISTANCE", "abs(U[:, None] - X)"))
    expect(report.locator(".failed")).to_contain_text("Smallest failing input")
    expect(report).to_contain_text("Manhattan")
    check("print('<b>text</b>')\n1 / 0")
    expect(report.locator(".failed")).to_contain_text(
        re.compile("line 2.*ZeroDivision", re.S)
    )
    expect(report.locator(".printed")).to_have_text("<b>text</b>")
    check(right)
    expect(report.locator(".passed")).to_contain_text("knn_predict")
    assert clipping(tab) == []

    tab.emulate_media(media="screen")
    with tab.expect_download() as download:
        bench.get_by_role("button", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    subprocess.run([sys.executable, "-m", "mlbasics", "check", file], check=True)


def exercises():
    """Yield each editor's description with the code of its solution."""
    for file in sorted(SITE.glob("*/*/index.html")):
        for part in file.read_text(encoding="utf-8").split('data-exercise="')[1:]:
            shown = re.search(
                r'(?s)class="solution".*?<code>((?:(?!</code>).)*>def<.*?)</code>', part
            )[1]
            code = unescape(re.sub("<[^>]+>", "", shown))
            yield json.loads(unescape(part.partition('"')[0])), code


def test_in_the_browser_every_solution_passes_and_no_starter_does(reader):
    tab, checked = reader(""), set()

    def verdicts(code, exercise):
        reply = tab.evaluate(ASK, ["check", {"code": code, **exercise}])
        return reply.get("value", [{"passed": False, "text": reply.get("error")}])

    for exercise, solution in exercises():
        starter = exercise.pop("starter")
        assert not any(each["passed"] for each in verdicts(starter, exercise))
        if "assertions" in exercise:
            # The solution goes on to use the page's names; keep its functions.
            solution = "\n".join(
                [
                    "import numpy as np",
                    *re.findall(r"(?m)^def .*\n(?: .*\n|\n)+", solution),
                ]
            )
        assert [
            v["text"] for v in verdicts(solution, exercise) if not v["passed"]
        ] == []
        checked.update(exercise.get("tasks", []))
    chapters = [f for f in ROOT.glob("docs/*/*.md") if f.parent.name != "manual"]
    book = "".join(file.read_text(encoding="utf-8") for file in chapters)
    assert checked >= set(re.findall(r"--task (\w+)", book)) != set()


def test_every_formula_on_offer_is_the_one_that_runs(reader):
    tab = reader("")
    formulas = json.loads((SITE / "assets/packages/formulas.json").read_text("utf-8"))
    points = tab.evaluate(ASK, ["sample", {"name": "Moons"}])["value"][:40]
    offers = {}
    for family in ("metric", "linear", "boosting"):
        methods = tab.evaluate(ASK, ["describe", {"family": family}])["value"][
            "methods"
        ]
        for name, method in methods.items():
            start = {
                control["name"]: control["start"] for control in method["controls"]
            }
            request = {"family": family, "method": name, "points": points, "step": None}
            choices = [(number, start) for number in method["formulas"]] + [
                (number, start | {control["name"]: value})
                for control in method["controls"]
                for value, numbers in control["formulas"].items()
                for number in numbers or [""]
            ]
            for number, settings in choices:
                reply = tab.evaluate(
                    ASK, ["draw", request | {"settings": settings, "edits": {}}]
                )
                assert "error" not in reply, (name, settings)
                if number:
                    offers.setdefault(number, request | {"settings": settings})
    assert len(offers) > 30
    idle = []
    for number, request in offers.items():
        path, source = formulas[number]["path"], formulas[number]["source"]
        broken = re.sub(
            r"(?ms)^( *)(def .*?:\n)", r"\1\2\1    raise SystemExit('edited')\n", source
        )
        reply = tab.evaluate(ASK, ["draw", request | {"edits": {path: broken}}])
        if not reply.get("error", "").endswith("SystemExit: edited"):
            idle.append(number)
    assert idle == []


class Playground:
    def __init__(self, tab):
        self.tab, self.board = tab, tab.locator(".board")
        self.canvas, self.editor = (
            self.board.locator("canvas"),
            self.board.locator("textarea"),
        )
        self.caption = self.board.locator(".caption")
        expect(self.caption).to_contain_text("wrong side")

    def press(self, name):
        self.board.get_by_role("button", name=name, exact=True).click()

    def settle(self):
        expect(self.board).not_to_have_attribute("aria-busy", "true")

    def picture(self):
        self.settle()
        return self.canvas.evaluate("canvas => canvas.toDataURL()")

    def spot(self, across, down):
        self.canvas.scroll_into_view_if_needed()
        box = self.canvas.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def class_at(self, across, down):
        self.settle()
        red, _, blue, _ = self.canvas.evaluate(
            """(canvas, [x, y]) => [...canvas.getContext("2d")
                .getImageData(x * canvas.width, y * canvas.height, 1, 1).data]""",
            [across, down],
        )
        return "blue" if blue > red else "orange"

    def rewrite(self, old, new):
        before = self.picture()
        self.editor.fill(re.sub(old, new, self.editor.input_value()))
        changed = "old => document.querySelector('.board canvas').toDataURL() !== old"
        self.tab.wait_for_function(changed, arg=before, polling=100)


def test_points_and_an_edited_formula_change_the_regions(reader):
    tab = reader("")
    tab.get_by_role("link", name="neighbours and windows").click()
    play = Playground(tab)
    play.press("Clear")
    expect(play.caption).to_contain_text("at least two classes")
    play.board.get_by_label("Neighbours k").press("Home")
    for brush, across in [("Add blue circles", 0.2), ("Add orange triangles", 0.8)]:
        play.press(brush)
        for down in (0.3, 0.7):
            tab.mouse.click(*play.spot(across, down))
    expect(play.caption).to_contain_text("0 of 4")
    assert [play.class_at(x, 0.2) for x in (0.1, 0.4, 0.6)] == [
        "blue",
        "blue",
        "orange",
    ]

    tab.mouse.move(*play.spot(0.8, 0.3))
    tab.mouse.down()
    tab.mouse.move(*play.spot(0.45, 0.3), steps=3)
    tab.mouse.up()
    assert [play.class_at(x, 0.2) for x in (0.1, 0.4)] == ["blue", "orange"]
    expect(play.caption).to_contain_text("of 4")

    # The farthest object becomes the nearest.
    before = play.picture()
    play.press("(2.1a)")
    play.rewrite(
        r"(?s).+",
        "def euclidean(a, b):\n    return 1 / (1 + ((a - b) ** 2).sum(axis=-1))",
    )
    assert [play.class_at(x, 0.2) for x in (0.1, 0.9)] == ["orange", "blue"]
    play.editor.fill("def euclidean(a, b)")
    expect(play.board.locator(".failed")).to_contain_text("SyntaxError")
    play.editor.fill("def euclidean(a, b):\n    while True: pass")
    play.press("Stop")
    expect(play.caption).to_have_text("Stopped.")
    play.press("Reset")
    expect(play.caption).to_contain_text("of 4")
    assert play.picture() == before

    play.press("Erase")
    tab.mouse.click(*play.spot(0.2, 0.7))
    expect(play.caption).to_contain_text("of 3")
    play.press("Potentials")
    play.settle()
    play.board.get_by_label("Step of training").press("Home")
    play.press("One step forward")
    expect(play.caption).to_contain_text("Charge 1,")
    assert clipping(tab) == []


def test_sgd_by_touch_on_a_phone(reader):
    screen = {"width": PHONE, "height": 844}
    tab = reader("linear/sgd/", viewport=screen, has_touch=True, is_mobile=True)
    tab.get_by_role("button", name="Open").tap()
    play = Playground(tab)
    expect(play.board.locator(".curve")).to_contain_text("shake")
    tab.touchscreen.tap(*play.spot(0.95, 0.95))
    expect(play.caption).to_contain_text("of 81")

    before, scrolled = play.picture(), tab.evaluate("scrollY")
    finger = tab.context.new_cdp_session(tab)
    for kind, down in [("touchStart", 0.95), ("touchMove", 0.8), ("touchMove", 0.1)]:
        x, y = play.spot(0.95, down)
        finger.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": x, "y": y}]},
        )
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert play.picture() != before
    assert tab.evaluate("scrollY") == scrolled
    expect(play.caption).to_contain_text("of 81")

    play.board.get_by_label("Step of training").press("Home")
    expect(play.caption).to_contain_text("Step 0: Q = 1.000")  # log₂(1 + e⁰)
    play.board.get_by_label("Step of training").press("End")
    assert play.class_at(0.02, 0.5) == "blue"
    play.press("(3.7)")
    play.rewrite("w - eta", "w + eta")
    assert play.class_at(0.02, 0.5) == "orange"


def test_boosting_plays_its_rounds_with_and_without_rotation(reader):
    play = Playground(reader("boosting/algorithm/#playground"))
    last = play.picture()
    play.press("Play")
    expect(play.caption).to_contain_text(re.compile(r"Round [2-9]:"))
    play.press("Pause")
    assert play.picture() != last
    play.board.get_by_label("Step of training").press("End")
    assert play.picture() == last
    play.board.get_by_label("Rotation").select_option(label="random")
    assert play.picture() != last
    expect(play.board.locator(".curve polyline")).to_have_count(2)
