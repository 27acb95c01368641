"""Operator folders in the standard layout: their host code, their kernel and their test cases."""
