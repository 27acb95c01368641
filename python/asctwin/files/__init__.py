"""Tensor files, and outputs that are written safely. Only the former need NumPy."""
