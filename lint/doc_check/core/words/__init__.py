"""Word lists in English, Korean, Japanese and Chinese: one TOML file per subject, one table per list.

Each entry is a regular expression that ignores letter case. English entries match whole words only; the other
languages attach particles or use no spaces, so theirs match anywhere.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def tables(subject: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((FOLDER / f"{subject}.toml").read_text("utf-8"))


@cache
def source(name: str) -> str:
    """The list `subject.table` as one group, for use inside a larger expression."""
    subject, table = name.split(".")
    languages = tables(subject)[table]
    choices = []
    for language, entries in languages.items():
        if language != "en":
            choices += entries
    if english := languages.get("en"):
        choices.insert(0, f"(?<![a-z0-9_])(?:{'|'.join(english)})(?![a-z0-9_])")
    return f"(?i:{'|'.join(choices)})"


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(source(name))
