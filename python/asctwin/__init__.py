"""The Ascend 950 NPU's vector side on an ordinary CPU."""

# Importing this package must not import NumPy or _core: `asctwin run` needs neither.
