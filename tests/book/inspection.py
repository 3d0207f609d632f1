"""Open a page as a reader would, and list what is wrong with it."""

import os
import re
from pathlib import Path
from urllib.parse import urljoin

ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("BOOK_SITE", ROOT / "site"))
DESKTOP, PHONE = 1280, 390
VIEWS = [(DESKTOP, "screen"), (683, "screen"), (PHONE, "screen"), (605, "print")]

RAW_MARKUP = re.compile(
    r"\$|\\[a-zA-Z]{2,}|///|\{\{|\[@|```|\]\[|^@[a-z]+", re.MULTILINE
)

UNFOLD = """async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    document.body.offsetWidth;  // layout starts the loading of fonts
    await document.fonts.ready;
}"""
PROSE = """() => {
    const copy = document.querySelector("article").cloneNode(true);
    for (const code of copy.querySelectorAll("code, .editor")) code.remove();
    return copy.textContent;
}"""
BROKEN_IMAGES = """() => [...document.images]
    .filter(image => !image.naturalWidth || !image.alt).map(image => image.src)"""
# Code and tables may scroll on a screen, with a shadow as the cue, if a table's row
# names leave room for the rest. Nothing else may, and on paper nothing at all.
CLIPPED = """(paper) => [...document.querySelectorAll(
    "article :not(code *, math, math *, .editor, .editor *)"
)].flatMap(box => {
    const excess = box.scrollWidth - box.clientWidth;
    if (excess < 2 || box.clientWidth < 2) return [];
    const style = getComputedStyle(box), name = box.querySelector("tr > :first-child");
    if (style.overflowX === "visible") return [];
    const inCard = box.closest(".equation") && innerWidth > 1000;
    const mayScroll = name
        ? getComputedStyle(name).position === "sticky"
            && name.offsetWidth < 0.6 * box.clientWidth
        : box.matches("pre > code") && !inCard;
    if (mayScroll && !paper && style.backgroundAttachment.includes("local")) return [];
    const text = (box.closest(".display")?.querySelector("a")?.textContent ?? "")
        + box.textContent.trim().replace(/\\s+/g, " ").slice(0, 60);
    return [`${name ? "table" : box.localName} by ${excess} px: ${text}`];
})"""
OVERHANG = """() =>
    document.documentElement.scrollWidth - document.documentElement.clientWidth"""


def clipping(tab):
    """List what the open page hides: on three screens, and on A4 within its margins."""
    found = []
    for width, media in VIEWS:
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        where = f"{width} px" if media == "screen" else "print"
        clipped = tab.evaluate(CLIPPED, media == "print")
        found += [f"clipped at {where}: {text}" for text in clipped]
        if tab.evaluate(OVERHANG) > 0:
            found.append(f"sideways scroll at {where}")
    return found


def faults(tab, address):
    found, home = [], urljoin(address, "/")

    def refuse(route):
        found.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            found.append(f"console error: {message.text} {message.location['url']}")

    tab.route(lambda url: not url.startswith(home), refuse)
    tab.on("console", note)
    tab.route("**/live/worker.js", lambda _: found.append("Python is loaded unasked"))
    tab.on("pageerror", lambda error: found.append(f"console error: {error}"))
    tab.set_viewport_size({"width": DESKTOP, "height": 800})
    tab.goto(address)
    tab.evaluate(UNFOLD)
    prose = tab.evaluate(PROSE)
    for match in RAW_MARKUP.finditer(prose):
        found.append(f"raw markup: {prose[match.start() : match.end() + 40]}")
    found += [f"broken image: {source}" for source in tab.evaluate(BROKEN_IMAGES)]
    return found + clipping(tab)
