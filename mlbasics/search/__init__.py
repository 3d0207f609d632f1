"""Distances, and the exact neighbour search that the metric classifiers run on."""
