"""Finds C++ that the host's compiler accepts and the card's would refuse.

The host's compiler has no notion of device functions or address spaces, so these rules read the
preprocessed text. They speak only where the text leaves no doubt, and edit only code that breaks
one: a call goes in that reports the finding if the function runs. So a template that is never used
stays silent, and findings are printed and switched off like any other.
"""
