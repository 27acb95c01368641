"""What test scripts import from torch_npu.testing."""
