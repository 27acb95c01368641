"""The lines and tiling keys of a kernel that its cases reach."""
