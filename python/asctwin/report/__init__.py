"""The report of `asctwin run --report`, made from the library's record of each launch."""
