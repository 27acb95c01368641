"""Calls ScaledAdd from PyTorch. The argument is the library that binding.cpp was built into."""

import sys

import torch
import torch_npu  # noqa: F401 (it adds the device)

torch.ops.load_library(sys.argv[1])
x, offset = torch.randn(2, 10, 100)
y = torch.ops.example.scaled_add(x.npu(), offset.npu(), 2.0)
torch.testing.assert_close(y.cpu(), 2 * x + offset)
print(f"{y.numel()} values on {y.device} are right")
