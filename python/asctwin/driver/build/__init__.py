"""Calls the host's compiler, and keeps what it makes."""
