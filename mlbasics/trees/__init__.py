"""Regression trees grown on histograms: the machinery under boosting."""
