"""How a build fails."""


class SourceError(ValueError):
    """A construct that cannot be rewritten. The message starts with its file and line."""


class CompilerError(ValueError):
    """The compiler failed. Its messages are here, or already on standard error."""
