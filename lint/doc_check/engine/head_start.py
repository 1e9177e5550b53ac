"""Let git work on the other core while Python is still importing the engine and parsing."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from doc_check.refs.citations import CITATION_IN_CODE
from doc_check.repo.search import code_matching
from doc_check.repo.timeline import timeline
from doc_check.repo.tree import Repo


class HeadStart:
    """Asks git what nearly every check asks. The answers are kept where the rules will look for them."""

    def __init__(self, repo: Repo) -> None:
        self._threads: list[Thread] = []
        if (git := repo.git) and repo.files:
            log = self._start(lambda: timeline(git))
            self._start(lambda: (repo.history.held(""), code_matching(repo, CITATION_IN_CODE)))
            # Imported while git runs, but not in a thread: imports in two threads at once can deadlock.
            from doc_check.claims.past import old_versions

            self._start(lambda: old_versions(git), after=log)

    def wait(self) -> None:
        for thread in self._threads:
            thread.join()

    def _start(self, job: Callable[[], object], after: Thread | None = None) -> Thread:
        def quietly() -> None:
            if after:
                after.join()
            with suppress(Exception):  # the rule that needs it asks again, and reports the failure
                job()

        thread = Thread(target=quietly, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread
