"""An operator's host code: its definition, shape inference and tiling."""
