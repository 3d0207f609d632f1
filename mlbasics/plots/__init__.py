"""Pictures of what the methods do, each drawn by one call."""
