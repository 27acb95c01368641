"""Last on a golden's search path, so that an installed package of the same name wins."""
