"""Let git work on the other core while Python is still importing the engine and parsing."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from doc_check.refs.citations import CITATION_IN_CODE
from doc_check.repo.git import Git
from doc_check.repo.search import code_matching
from doc_check.repo.timeline import timeline
from doc_check.repo.tree import Repo


class HeadStart:
    """Asks git what nearly every check asks. The answers are kept where the rules will look for them."""

    def __init__(self, repo: Repo) -> None:
        self._threads: list[Thread] = []
        if (git := repo.git) and repo.files:
            self._start(lambda: _read_old_code(git))
            self._start(lambda: (repo.history.held(""), code_matching(repo, CITATION_IN_CODE)))

    def wait(self) -> None:
        for thread in self._threads:
            thread.join()

    def _start(self, job: Callable[[], object]) -> None:
        def quietly() -> None:
            with suppress(Exception):  # the rule that needs it asks again, and reports the failure
                job()

        self._threads.append(Thread(target=quietly, daemon=True))
        self._threads[-1].start()


def _read_old_code(git: Git) -> None:
    timeline(git)
    from doc_check.claims.past import old_versions

    old_versions(git)
