"""Gitignore-style globs."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from doc_check.core import limits

_SPECIAL = re.compile(r"\[.*\]|[*?/!\\\s]")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class Globs:
    """A list of globs, in which a later `!glob` takes back an earlier match."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = tuple(patterns)

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def match(self, path: str) -> bool:
        return self.verdict(path) is True

    def verdict(self, path: str) -> bool | None:
        """True for a match, False for one taken back, None when no glob speaks of the path."""
        # Importing pathspec and compiling a long .gitignore is slow, and few globs can match any one path.
        possible = tuple(pattern for pattern, part in self._plain_parts if part in path)
        return _compiled(possible)(path) if possible else None

    @cached_property
    def _plain_parts(self) -> list[tuple[str, str]]:
        """Each glob, with the longest text that every match of it must hold."""
        return [(pattern, max(_SPECIAL.split(pattern), key=len)) for pattern in self.patterns]


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec

    # Like git, let a malformed glob match nothing.
    spec = GitIgnoreSpec.from_lines(pattern for pattern in patterns if not glob_fault(pattern))
    return lambda path: spec.check_file(path).include


def glob_fault(pattern: str) -> str | None:
    """Why a glob cannot be used, if it cannot."""
    if len(re.findall(r"\*+", pattern)) > limits.GLOB_WILDCARDS:
        return f"it has more than {limits.GLOB_WILDCARDS} wildcards"
    if "\\" in pattern or "[" in pattern or pattern.strip() == "!":
        from pathspec import GitIgnoreSpec

        try:
            GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            return "it is malformed"
    return None


def glob_for_folder(folder: str) -> str:
    """The glob that matches all in one folder, whatever characters its name has."""
    return re.sub(r"[][*?\\]|\A[!#]", r"\\\g<0>", folder) + "/**"


def expand_braces(pattern: str) -> list[str] | None:
    """`*.{a,b}` as `*.a` and `*.b`, or None when there would be too many."""
    pending, done = [pattern], []
    while pending:
        text = pending.pop()
        if match := _BRACES.search(text):
            pending += [text[: match.start()] + choice + text[match.end() :] for choice in match[1].split(",")[::-1]]
        else:
            done.append(text)
        if len(pending) + len(done) > limits.BRACE_EXPANSIONS:
            return None
    return done
