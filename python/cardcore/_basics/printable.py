"""Makes text from outside safe to print."""


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
