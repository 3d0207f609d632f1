"""Save the figures that a page's code has left open, as a picture or a slider."""

import html
import io
import itertools
import re
from pathlib import Path, PurePosixPath
from typing import Self

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from book.markup import address, block, plain
from mlbasics.plots.style import COLOURS

# In inches. A figure wider than the first is drawn again at the second, for phones.
WIDEST, NARROW = 6.8, 4.2


class Figures:
    """The figures of one page, drawn in the book's style."""

    def __init__(self, page: str) -> None:
        self.page = PurePosixPath(page)
        self.images: dict[str, bytes] = {}
        self.count, self.frames = 0, itertools.count(1)

    def __enter__(self) -> Self:
        plt.switch_backend("svg")
        plt.style.use(["default", Path(__file__).with_name("book.mplstyle")])
        plt.rc("axes", prop_cycle=plt.cycler(color=COLOURS))
        plt.rc("figure", max_open_warning=0)
        return self

    def __exit__(self, *error: object) -> None:
        plt.close("all")

    def place(self, kind: str, alt: str, caption: str, start: str | None) -> str:
        """Return the Markdown of a figure, or of a slider over all open figures."""
        labels = plt.get_figlabels()
        if not alt or not caption:
            raise ValueError(f"A {kind} needs alt text after '|', and a caption.")
        if kind == "figure" and len(labels) != 1:
            raise ValueError(f"A figure needs one open figure, not {len(labels)}.")
        if kind == "slider" and (len(labels) < 2 or not all(labels)):
            raise ValueError("A slider needs several figures, each named by num='…'.")
        self.count += 1
        frames = [self._save(number, alt) for number in plt.get_fignums()]
        parts = [f'<div class="frames">{"".join(frames)}</div>']
        if kind == "slider":
            parts.append(_control(labels, int(start or 0)))
        caption = f"**Figure {self.count}.** {caption}"
        parts.append(block("html | figcaption", caption))
        return block(f"html | figure#figure-{self.count}.book-{kind}", *parts)

    def check_all_placed(self) -> None:
        """Refuse a figure that was drawn but never shown."""
        if plt.get_fignums():
            raise ValueError("A figure is drawn, but no figure block places it.")

    def _save(self, number: int, alt: str) -> str:
        figure = plt.figure(number)
        stem = f"{self.page.stem}-{next(self.frames)}"
        wide, narrow = self._image(figure, stem, "src"), ""
        if figure.get_figwidth() > WIDEST:
            _restack(figure)
            source = self._image(figure, f"{stem}-narrow", "srcset", "tight")
            narrow = f'<source media="screen and (max-width: 36em)" {source}>'
        plt.close(figure)
        alt = html.escape(f"{alt} {figure.get_label()}".strip())
        return f'<picture>{narrow}<img alt="{alt}" {wide}></picture>'

    def _image(self, figure: Figure, stem: str, key: str, box: str = "") -> str:
        """Save the figure beside the built page; return the attributes that show it."""
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None}, bbox_inches=box)
        self.images[f"{address(str(self.page))}{stem}.svg"] = svg = image.getvalue()
        points = re.search(rb'width="(.+?)pt" height="(.+?)pt"', svg).groups()
        width, height = (round(float(side) * 110 / 72) for side in points)
        return f'{key}="{stem}.svg" width="{width}" height="{height}"'


def _restack(figure: Figure) -> None:
    """Lay a wide figure out again for a phone, its panels one below another."""
    cells: dict[SubplotSpec, list[Axes]] = {}
    for ax in figure.axes:
        if ax.get_subplotspec() and ax.get_label() != "<colorbar>":
            cells.setdefault(ax.get_subplotspec().get_topmost_subplotspec(), []).append(
                ax
            )
    old_rows, old_columns = next(iter(cells)).get_gridspec().get_geometry()
    width, height = figure.get_size_inches() / (old_columns, old_rows)
    # Small panels stand in pairs.
    columns = 2 if width < 2.3 and len(cells) % 2 == 0 else 1
    rows = len(cells) // columns
    grid = figure.add_gridspec(rows, columns)
    for place, cell in enumerate(sorted(cells, key=lambda cell: cell.num1)):
        ax = cells[cell][0]
        if place % columns == 0 and (others := ax.get_shared_y_axes().get_siblings(ax)):
            labelled = [o for o in others if o.yaxis.get_tick_params()["labelleft"]]
            ax.tick_params(labelleft=bool(labelled))
            ax.set_ylabel(ax.get_ylabel() or max(o.get_ylabel() for o in others))
        for ax in cells[cell]:
            ax.set_subplotspec(grid[place])
    for legend in figure.legends[:]:
        legend.remove()
        names = [text.get_text() for text in legend.get_texts()]
        figure.legend(
            legend.legend_handles,
            names,
            loc="outside lower center",
            ncols=2,
            frameon=False,
        )
    figure.set_size_inches(NARROW if len(cells) > 1 else 5, rows * min(height, 3.2))


def _control(labels: list[str], start: int) -> str:
    if start >= len(labels):
        raise ValueError(f"start={start} is beyond the slider's {len(labels)} frames.")
    names = "".join(f"<span>{plain(html.escape(label))}</span>" for label in labels)
    slider = f'<input type="range" max="{len(labels) - 1}" value="{start}">'
    return block("html | label.control", f"{slider}{names}")
