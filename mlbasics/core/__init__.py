"""What the three families share: risk, margins, losses, scaling and input checks."""
