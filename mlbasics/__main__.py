"""`python -m mlbasics` is the same as `mlbasics`."""

from mlbasics.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
