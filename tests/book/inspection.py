"""Open a page as a reader would, and list what is wrong with it."""

import re
from urllib.parse import urljoin

DESKTOP, PHONE = 1280, 360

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
    for (const code of copy.querySelectorAll("code")) code.remove();
    return copy.textContent;
}"""
BROKEN_IMAGES = """() => [...document.images]
    .filter(image => !image.naturalWidth || !image.alt).map(image => image.src)"""
CLIPPED = """() => [...document.querySelectorAll(".equation code, .display > span")]
    .filter(box => box.scrollWidth > box.clientWidth + 1)
    .map(box => box.textContent.slice(0, 60))"""
OVERHANG = """() =>
    document.documentElement.scrollWidth - document.documentElement.clientWidth"""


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
    tab.on("pageerror", lambda error: found.append(f"console error: {error}"))
    tab.set_viewport_size({"width": DESKTOP, "height": 800})
    tab.goto(address)
    tab.evaluate(UNFOLD)
    prose = tab.evaluate(PROSE)
    for match in RAW_MARKUP.finditer(prose):
        found.append(f"raw markup: {prose[match.start() : match.end() + 40]}")
    found += [f"broken image: {source}" for source in tab.evaluate(BROKEN_IMAGES)]
    found += [f"clipped: {text}" for text in tab.evaluate(CLIPPED)]
    for width in (DESKTOP, PHONE):
        tab.set_viewport_size({"width": width, "height": 800})
        if tab.evaluate(OVERHANG) > 0:
            found.append(f"sideways scroll at {width} px")
    return found
