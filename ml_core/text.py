def printable(text: str) -> str:
    """A file's name may hold line breaks, a terminal's codes, or bytes that are no characters."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
