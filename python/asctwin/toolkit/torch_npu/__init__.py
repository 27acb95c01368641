"""Stands in for torch_npu."""

raise ImportError("asctwin has no stand-in for torch_npu yet")
