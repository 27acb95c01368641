"""Makes more cases from the given ones, at the sizes where tilings go wrong.

A `family` is one case with its extents left free. `sizes` proposes values for them, `explorer`
picks among the proposals and runs them, and `shrinking` makes a failing one small.
"""
