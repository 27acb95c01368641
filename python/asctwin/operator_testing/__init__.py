"""Runs an operator folder in the standard layout, for `asctwin test` and asctwin.Operator.

`layout` finds the folder's parts. `host` builds and asks its host code, `kernel` builds and
launches its kernel, and `operator` joins the two into one call. A `session` has the `runner` take
each of the `cases` through `planning`, the `golden` and the `launcher`, and `results` judges and
shows what came out. `exploring` makes more cases, and `coverage` says what they all reached.
"""
