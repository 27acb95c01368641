"""Tests many operators at once.

`discovery` finds them, and `changes` and `history` narrow them down. `testing` runs each through a
`worker`, which watches over a `service` process. The `baseline` says which problems are known, and
`table`, `page` and `reports` show the `outcome`.
"""
