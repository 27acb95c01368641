"""The device npu against the CPU. test_torch_npu.py runs this in a process of its own."""

import copy
import sys

import pytest
import torch
import torch_npu
from torch.nn import functional
from torch_npu.testing.testcase import TestCase

import asctwin


def assign(x):
    x[:, ::2] += 1
    x.t()[1].zero_()
    x[x > 1] = 3
    return x


def gradient(x):
    (x.requires_grad_() * x).sum().backward()
    return x.grad


CALLS = [
    assign,
    gradient,
    copy.deepcopy,
    lambda x: x @ x.t(),
    lambda x: torch.add(x, 1, out=x.new_empty(0)),
    lambda x: x.half().t().contiguous().view(torch.int16),
    lambda x: x[:1].expand(3, -1)[torch.tensor([0, 2])],
    lambda x: torch.cat([x[:0], x.softmax(-1)]).topk(1).indices,
    lambda x: torch.arange(3, device=x.device) * x.sum().item(),
    lambda x: functional.conv1d(x[None], x[None]),
]

torch.manual_seed(3)
for rows, columns in torch.randint(2, 9, (5, 2)).tolist():
    x = torch.randn(rows, columns)
    for call in CALLS:
        torch.testing.assert_close(call(x.npu()).cpu(), call(x.clone()))

assert (x.npu().device, torch.npu.device_count()) == (torch.device("npu:0"), 1)
assert torch.npu.get_device_name() == "Ascend950"
torch.npu.empty_cache()
with pytest.raises(RuntimeError, match="only the device npu:0"):
    x.to("npu:1")
with pytest.raises(NotImplementedError, match="only in ND"):
    torch_npu.npu_format_cast(x.npu(), 29)
with pytest.raises(AttributeError, match="has no npu_swiglu"):
    torch_npu.npu_swiglu(x)
codes = torch_npu.npu_quantize(x.npu(), torch.tensor([0.5]).npu(), None, torch.qint8)
assert codes.is_npu
assert codes.cpu().equal((x * 2).round().to(torch.int8))

TestCase().assertRtolEqual(x.npu(), x * (1 + 1e-5))
for wrong in (x + 0.01, x * torch.nan, x.double()):
    with pytest.raises(AssertionError):
        TestCase().assertRtolEqual(x.npu(), wrong)

scaled_add = asctwin.Operator(sys.argv[1])
for device in ("cpu", "npu"):
    y = scaled_add(x.to(device), x.to(device), alpha=2.0)
    assert y.device.type == device
    torch.testing.assert_close(y.cpu(), 2 * x + x)
out = torch.empty_like(x)
assert scaled_add(x, x, alpha=2.0, out=out) is out
torch.testing.assert_close(out, 2 * x + x)
