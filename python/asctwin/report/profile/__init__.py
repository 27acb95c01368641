"""Predicted times as objects, text and files, made from the library's record of each launch."""
