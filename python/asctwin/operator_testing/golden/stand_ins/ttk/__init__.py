"""The helpers that goldens import from the vendor's test kit. It is not the kit."""
