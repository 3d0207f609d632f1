"""Exact neighbour search: it chooses which pairs to measure, and hands back arrays."""
