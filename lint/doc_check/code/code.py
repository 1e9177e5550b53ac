"""The names that the code holds today."""

import re
from functools import cached_property

from doc_check.code.bare_flags import bare_flags
from doc_check.code.declarations import Kind, defines, occurrences
from doc_check.code.roles import is_ours, role
from doc_check.code.spelling import is_plain_word
from doc_check.core.errors import UnreadableError
from doc_check.repo.tree import Repo

LARGEST_HANDWRITTEN = 512 * 1024
_FEW_NAMES = 25
_MOST_USERS = 5
_MOST_DEFINERS = 3
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte in b"_-" else 32 for byte in range(256))
_VARIABLE_BINDERS = ("BaseSettings", "AutomaticEnv", "envconfig", "envy", "Figment", "auto_envvar_prefix")
_COMMENT_LINE = rb"\n[ \t]*+(?:#(?: |#)|//|/\*|\* |-- )[^\n]*"


def words(code: bytes) -> list[bytes]:
    return code.translate(_ONLY_WORDS).split()


def is_text(data: bytes) -> bool:
    return b"\0" not in data[:8000]


def is_remark(line: bytes) -> bool:
    return re.match(_COMMENT_LINE, b"\n" + line) is not None


def has(path: str, code: bytes, name: str) -> bool:
    """Whether the file uses the name. A comment that recalls it is no use, but in settings it offers the key."""
    for start in occurrences(code, name) if name.encode() in code else ():
        line_start = code.rfind(b"\n", 0, start) + 1
        if role(path) == "settings" or not is_remark(code[line_start : min(start + 1, line_start + 200)]):
            return True
    return name.startswith("--") and any(flag == name for flag, _ in bare_flags(path, code))


class Code:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    @cached_property
    def own_files(self) -> dict[str, bytes]:
        """The content of the project's own source and settings."""
        return self._read([path for path in self._repo.files if is_ours(path)])

    def absent(self, names: set[str]) -> set[str]:
        """As `is_absent`. Past a few names it pays to split all files into words, and search only for what is left."""
        left = {name.encode() for name in names}
        for path, code in self.own_files.items():
            if len(left) > _FEW_NAMES:
                left.difference_update(
                    words(code if role(path) == "settings" else re.sub(_COMMENT_LINE, b"", b"\n" + code))
                )
        return set(filter(self.is_absent, map(bytes.decode, left)))

    def is_absent(self, name: str) -> bool:
        """Whether no file but prose uses the name, not even a test. A sparse checkout may hide any name."""
        if self._is_partial or self._holds(self.own_files, name):
            return False
        return not self._holds(self._witnesses, name)

    def is_common(self, name: str) -> bool:
        """Whether the name means too many things to say which is meant, as `__init__` or `path` does."""
        users = [path for path, code in self.own_files.items() if has(path, code, name)]
        if is_plain_word(name) and len(users) > _MOST_USERS:
            return True
        return sum(defines(path, self.own_files[path], name) is not None for path in users) > _MOST_DEFINERS

    def may_derive(self, name: str, kind: Kind) -> bool:
        """Whether a library may build the name from another, as `APP_MAX_SIZE` or `max-size` from `max_size`."""
        parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z0-9]+(?![a-z])", name)] or [name]
        spellings = []
        if kind == "flag" and parts[0] == "no":
            spellings = ["--" + "-".join(parts[1:])]
        elif kind == "key" and len(parts) > 1:
            spellings = ["_".join(parts), parts[0] + "".join(map(str.title, parts[1:])), "".join(map(str.title, parts))]
        elif kind == "variable" and any(self._holds(self.own_files, word) for word in _VARIABLE_BINDERS):
            spellings = ["_".join(parts[cut:]) for cut in range(min(3, len(parts)))]
        return any(self._holds(self.own_files, spelling) for spelling in spellings)

    @staticmethod
    def _holds(files: dict[str, bytes], name: str) -> bool:
        return any(has(path, code, name) for path, code in files.items())

    @cached_property
    def _is_partial(self) -> bool:
        return any(map(is_ours, self._repo.listing.sparse))

    @cached_property
    def _witnesses(self) -> dict[str, bytes]:
        return self._read([path for path in self._repo.files if role(path) == "witness"])

    def _read(self, files: list[str]) -> dict[str, bytes]:
        found = {}
        for path in sorted(files):
            try:
                data = self._repo.read(path)
            except UnreadableError:
                continue
            if is_text(data):
                found[path] = data
        return found
