"""Reading a set of pieces, from strings and from files."""
