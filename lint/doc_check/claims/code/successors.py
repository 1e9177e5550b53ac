"""What a change puts in the place of a name."""

import re
from collections import defaultdict
from functools import lru_cache

from doc_check.claims.code.files import CodeFile

_NAME = r"(?:--|@)?[A-Za-z_](?:[\w/-]*\w)?"


@lru_cache(maxsize=16)
def successors(old: CodeFile, new: CodeFile) -> dict[str, str]:
    """For each name that the file lost, the new name that stands where it stood, between the same words and lines."""
    old_names, new_names = set(re.findall(_NAME, old.text)), set(re.findall(_NAME, new.text))
    came = _by_surroundings(new, new_names - old_names)
    found: dict[str, set[str]] = defaultdict(set)
    for surroundings, names in _by_surroundings(old, old_names - new_names).items():
        if len(came.get(surroundings, ())) == len(names):
            for name, successor in zip(names, came[surroundings], strict=True):
                found[name].add(successor)
    return {name: candidates.pop() for name, candidates in found.items() if len(candidates) == 1}


def _by_surroundings(file: CodeFile, names: set[str]) -> dict[tuple[str, str, str], list[str]]:
    """The names in order, by their line and the lines around it, in which all of them are blanked."""
    lines = [line.strip() for line in file.lines if line.strip()]
    blanks = dict.fromkeys(names, "\0")
    blanked = ["", *re.sub(_NAME, lambda word: blanks.get(word[0], word[0]), "\n".join(lines)).split("\n"), ""]
    found: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for number, line in enumerate(lines):
        if "\0" in blanked[number + 1]:
            surroundings = blanked[number], blanked[number + 1], blanked[number + 2]
            found[surroundings] += [word for word in re.findall(_NAME, line) if word in names]
    return found
