"""Runs an operator folder in the standard layout, for `asctwin test` and asctwin.Operator.

`layout` finds the folder's parts. `host` builds and asks its host code, `kernel` builds and
launches its kernel, and `operator` joins the two into one call. `runner` takes each of the `cases`
through that call and the `golden`, and `results` judges and shows what came out.
"""
