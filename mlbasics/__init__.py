"""Classical machine learning from its formulas, in NumPy."""
