"""Metric classifiers: an object belongs with the objects near it."""
