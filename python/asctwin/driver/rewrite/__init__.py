"""Turns preprocessed Ascend C into standard C++. `passes` runs the other modules in order."""
