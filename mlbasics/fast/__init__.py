"""What exists only for speed, behind a few plain functions."""
