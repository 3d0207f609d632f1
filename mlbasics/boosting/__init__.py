"""Compositions of algorithms, and gradient boosting, which builds them."""
