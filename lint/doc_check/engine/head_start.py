"""Use the second core from the moment a check starts, while Python is still importing the engine.

What is worked out here is left where the rules look for it, so they give the same findings without it.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Thread

from doc_check.code.dropped import Search, Verdicts
from doc_check.engine.second_core import Worker
from doc_check.refs.extract.citations import CITATION_IN_CODE
from doc_check.repo.search import code_matching
from doc_check.repo.tree import Repo


class HeadStart:
    def __init__(self, repo: Repo, search: Search) -> None:
        self._repo = repo
        self._search = search
        self._worker = Worker(self._read_code)
        # Started after the fork, which would not take it along. It must import nothing, or it can deadlock with us.
        self._reader = Thread(target=self._read_history, daemon=True)
        self._reader.start()

    def begin(self, names: set[str]) -> None:
        """Have the other process search for these names. From here on, the repository's history may be used."""
        self._worker.ask(names)
        self._reader.join()

    def collect(self) -> None:
        self._search.known |= self._worker.answer() or {}

    def close(self) -> None:
        self._worker.close()

    def _read_code(self) -> Callable[[set[str]], Verdicts]:
        self._search.prepare()
        return self._search.dropped

    def _read_history(self) -> None:
        with suppress(Exception):  # the rule that needs it asks again, and reports the failure
            self._repo.history.held("")
            code_matching(self._repo, CITATION_IN_CODE)


@contextmanager
def head_start_on(repo: Repo) -> Iterator[HeadStart | None]:
    """None when there is no history to read."""
    # The listing is read here, so that the process and the thread do not each ask for it.
    if not (search := Search.of(repo)) or not repo.files:
        yield None
        return
    with closing(HeadStart(repo, search)) as head_start:
        yield head_start
