"""Tables on disk, their encoding as numbers, and generated samples."""

from mlbasics.data.contest import contest_table
from mlbasics.data.encoder import encode, encode_as_thesis
from mlbasics.data.loading import load_problem
from mlbasics.data.options import Options
from mlbasics.data.reading import read_table
from mlbasics.data.table import Table, as_table

__all__ = [
    "Options",
    "Table",
    "as_table",
    "contest_table",
    "encode",
    "encode_as_thesis",
    "load_problem",
    "read_table",
]
