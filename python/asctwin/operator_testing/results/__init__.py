"""Verdicts: how they are reached, shown and written."""
