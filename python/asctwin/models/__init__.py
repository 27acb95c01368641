"""Quantizing a Hugging Face model folder, without torch."""
