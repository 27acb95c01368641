"""What stands in for the vendor's toolkit in a project's own build: its home, and its packages."""
