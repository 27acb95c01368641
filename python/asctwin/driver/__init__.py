"""Builds unmodified Ascend C sources with the host's C++ compiler.

A source is preprocessed, rewritten into standard C++, then compiled. This package uses only the
standard library, so that CMake can run it with any Python.
"""
