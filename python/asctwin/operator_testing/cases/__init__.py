"""Test cases, from a list or the command line, and their inputs."""
