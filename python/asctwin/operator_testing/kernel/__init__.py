"""An operator's kernel: how to build it for a call, and how to launch it."""
