"""Finds the vendor's names in the headers, writes their page, and finds the untested ones."""
