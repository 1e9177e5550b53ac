"""Each file, parsed once."""

from doc_check.core.errors import UnreadableError
from doc_check.markdown.document import Document
from doc_check.repo.tree import Repo


class Library:
    def __init__(self, repo: Repo, earlier: "Library | None" = None) -> None:
        """`earlier` lends the documents whose bytes have not changed since it parsed them."""
        self._repo = repo
        self._earlier = earlier._parsed if earlier else {}
        self._parsed: dict[str, Document] = {}
        self._refused: dict[str, UnreadableError] = {}

    def open(self, path: str) -> Document:
        """The document under its real path. Raises UnreadableError."""
        real = self._repo.real(path) or path
        if real in self._refused:
            raise self._refused[real]
        if real not in self._parsed:
            try:
                data, known = self._repo.read(path), self._earlier.get(real)
                self._parsed[real] = known if known and known.data == data else Document(real, data)
            except UnreadableError as error:
                self._refused[real] = error
                raise
        return self._parsed[real]

    def get(self, path: str) -> Document | None:
        try:
            return self.open(path)
        except UnreadableError:
            return None
