"""Findings as objects and as report files, made from the library's record of each launch."""

SUFFIXES = (".html", ".json", ".sarif")
