"""Samples to draw, and ways to read a picture back."""

import io
from xml.etree import ElementTree

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection


def blobs(classes=2, size=20, features=2):
    y = np.arange(classes * size) % classes
    return np.random.default_rng(0).normal(size=(len(y), features)) + 2 * y[:, None], y


def line(ax, label):
    (found,) = [line for line in ax.lines if line.get_label().startswith(label)]
    return found.get_xydata()


def scatters(ax):
    return [part for part in ax.collections if isinstance(part, PathCollection)]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def rendered_texts(ax):
    """Return each text as it comes out in the picture."""
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.BytesIO(), format="svg")
    texts = ElementTree.fromstring(picture.getvalue()).findall(".//{*}text")
    return {"".join(text.itertext()).lstrip("\N{ZERO WIDTH SPACE}") for text in texts}


def colours_at(ax, points):
    (canvas := FigureCanvasAgg(ax.figure)).draw()
    across, up = ax.transData.transform(points).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][up, across, :3] / 255
