"""The outputs that an operator should give, from the user's own Python."""
