"""Where the first pickles of an ExactCover look for their model. Nothing else imports this."""


def Model(*arrays: bytes) -> tuple[bytes, ...]:
    """The arrays as they were stored: low, high, start, item and mark."""
    return arrays
