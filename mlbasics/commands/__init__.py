"""The commands. Each is a thin layer: it reads options, calls the API and prints."""
