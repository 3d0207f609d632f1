"""The comparison of the thesis and the experiment of the paper."""
