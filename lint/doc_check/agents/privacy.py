"""What a file that is made for committing may hold: only text that git tracks already."""

import re
from functools import cache, cached_property
from itertools import islice

from doc_check.core import paths
from doc_check.core.git import fields
from doc_check.core.text import decode
from doc_check.project.audit_file import own_files
from doc_check.project.project import Project

# A secret may be all between two spaces, as a host's name is, or a word within that, as a password in a URL is.
_WORDS = (r"\w[^\s`'\"]+\w", r"\w[\w-]+\w", r"(?a)\w[\w-]+\w")
_LIKE_A_KEY = r"(?a)(?=.*\d)(?=.*[A-Za-z])[\w-]{12,}"  # it may come from where we do not look, such as the environment
_MOST_IGNORED_FILES = 200  # a larger ignored folder holds dependencies or output, and not secrets


class Privacy:
    """Outside git nothing is tracked, so nothing may be shared."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._git = project.repo.git
        self._blobs = self._git.staged_files() if self._git else {}
        for path in project.repo.filtered(self._blobs):
            del self._blobs[path]
        self._paths = paths.lineages(self._blobs)
        self._tracked_text = cache(self._read_the_index)
        self._is_tracked_word = cache(self._search_the_index)

    def tracks(self, path: str, text: str = "") -> bool:
        """Whether git has the file in the clear, with this text in it. Other lines of it may be uncommitted."""
        return path in self._paths and (not text or " ".join(text.split()) in self._tracked_text(path))

    def redacted(self, text: str, written_to: str = "") -> str:
        """An agent's words, with `…` for each that only private files have, apart from the one that it wrote to."""
        for pattern in _WORDS:
            for word in set(re.findall(pattern, text)):
                if word.lower() in self._tracked_prose:  # which settles most words without reading any code
                    continue
                whole = re.compile(rf"(?<![A-Za-z0-9]){re.escape(word)}(?![A-Za-z0-9])")
                is_secret = bool(re.fullmatch(_LIKE_A_KEY, word))
                for path, private in self._private.items():
                    if path != written_to and word in private and whole.search(private):
                        is_secret = True
                if is_secret and not self._is_tracked_word(word):
                    text = whole.sub("…", text)
        return text

    @cached_property
    def _tracked_prose(self) -> str:
        return " ".join(map(self._tracked_text, self._project.corpus)).lower()

    @cached_property
    def _private(self) -> dict[str, str]:
        assert self._git
        repo = self._project.repo
        files = repo.private(repo.files)
        for ignored in fields(self._git.run("ls-files", "-z", "-o", "--ignored", "--exclude-standard", "--directory")):
            inside = list(islice(repo.walk(ignored.rstrip("/")), _MOST_IGNORED_FILES + 1))
            if len(inside) <= _MOST_IGNORED_FILES:
                files.update(inside)
        # What our own files hold has passed this test already.
        texts = {}
        for path in files - own_files(self._project):
            text = repo.text(path)
            if text and "\0" not in text:
                texts[path] = text
        return texts

    def _read_the_index(self, path: str) -> str:
        if not self._git or path not in self._blobs:
            return ""
        blob = self._blobs[path]
        data = self._git.contents([blob]).get(blob) or b""
        return " ".join(decode(data).split())

    def _search_the_index(self, word: str) -> bool:
        assert self._git
        search = "grep", "--cached", "-z", "-l", "-i", "-F", "-f", "-"
        holders = self._git.run(*search, stdin=word.encode(errors="replace"), ok=(0, 1, 128))
        return not self._blobs.keys().isdisjoint(fields(holders))
