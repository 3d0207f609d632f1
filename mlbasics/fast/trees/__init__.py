"""What makes regression trees quick: bins, histograms, and many trees at once."""
