"""What a name's spelling alone says."""

from doc_check.core import words


def is_plain_word(name: str) -> bool:
    """Whether it could as well be English, as `timeout` or `Client` could."""
    return name.isalpha() and (name[1:].islower() or name.isupper())


def is_vendors(name: str) -> bool:
    return name.partition("_")[0] in words.tables("symbols")["vendors"]["all"]
