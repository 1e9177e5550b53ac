"""The questions that the rest of the program asks of history."""

from collections.abc import Iterable

from doc_check.core.git import Git
from doc_check.core.store import Store
from doc_check.history.dating import Dates, Dating
from doc_check.history.fates import Fate, Fates
from doc_check.history.past import UNCOMMITTED, Past, WorkTree
from doc_check.history.wording import Line


class History:
    """A commit goes by its full id, and UNCOMMITTED, the empty string, stands for the work tree.

    Methods that take many things ask git a few times in all, so gather the questions first. With no git, or before the
    first commit, nothing is known. When git fails, they raise GitError.
    """

    def __init__(self, git: Git | None, work_tree: WorkTree, store: Store) -> None:
        self.past = Past(git, work_tree, store)
        self._fates = Fates(self.past)
        self._dating = Dating(self.past)

    @property
    def is_whole(self) -> bool:
        """Whether this clone has every commit and every tree."""
        git = self.past.git
        return git is None or not (git.shallow or self.is_cut_short)

    def dates(self, lines: Iterable[Line]) -> dict[Line, Dates]:
        return self._dating.of(lines)

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes | None]:
        return self.past.contents(blobs)

    def commits_since(self, commit: str, only: Iterable[str] = ()) -> list[str]:
        """Those of HEAD's first parents that came after the commit, oldest first. `only` those that changed a file."""
        timeline = self.past.timeline
        steps: set[int] = set()
        for path in only:
            steps.update(timeline.steps(path))
        first = timeline.numbers[commit]
        line = sorted(steps) or timeline.log.main_line
        return [timeline.log.ids[step] for step in line if step > first]

    def changed_in(self, commit: str) -> list[str]:
        """The files that the commit changed. Of the work tree's, only new files and edited Markdown are known."""
        past = self.past
        if commit == UNCOMMITTED:
            return [*past.edited_documents, *sorted(past.work_tree.files - past.timeline.log.tree.keys())]
        return list(past.timeline.changes(past.timeline.numbers[commit]))

    def changed_with(self, path: str, commit: str) -> list[str]:
        """The other files that the commit changed, or any later one that changed this file."""
        commits = [commit]
        if commit != UNCOMMITTED:
            commits += [*self.commits_since(commit, [path]), UNCOMMITTED]
        files: dict[str, None] = {}
        for each in commits:
            files |= dict.fromkeys(self.changed_in(each))
        return [file for file in files if file != path]

    def knows(self, commit: str) -> bool:
        """Whether the log has all that led to the commit, as `blob` and `had_folder` need."""
        return commit in self.past.timeline.numbers and not self.is_cut_short

    def blob(self, path: str, commit: str) -> str:
        """Empty if the commit had no such file."""
        timeline = self.past.timeline
        return timeline.blob(path, timeline.numbers[commit])

    def had_folder(self, folder: str, commit: str) -> bool:
        timeline = self.past.timeline
        return not folder or any(timeline.blob(path, timeline.numbers[commit]) for path in timeline.ever_under(folder))

    def last_with(self, path: str) -> str | None:
        """The last commit that had a file or folder which is gone."""
        return self._fates.last_with(path)

    @property
    def is_cut_short(self) -> bool:
        """Whether this is a partial clone that lacks old trees."""
        git = self.past.git
        return git is not None and bool(git.partial_packs) and self.past.timeline.log.is_cut_short

    def held(self, path: str) -> bool:
        """Whether a file or folder of this name was ever removed."""
        return self._fates.held(path)

    def ending_with(self, suffix: str) -> list[str]:
        """The removed files and folders whose path ends with these whole names, the last removed first."""
        return self._fates.ending_with(suffix)

    def removed_under(self, folder: str) -> dict[str, str]:
        """Each file that was ever removed from a folder, with the commit that last did so, the newest first."""
        return self._fates.removed_under(folder)

    def fate(self, path: str) -> Fate | None:
        return self.fates([path]).get(path)

    def fates(self, gone: Iterable[str]) -> dict[str, Fate]:
        """What became of each path that the project held."""
        return self._fates.of(gone)

    def last_change(self, path: str) -> str:
        """The newest commit that changed the file, or UNCOMMITTED if none did."""
        return self.past.last_change(path)

    def time(self, commit: str) -> int:
        """When the commit was made, in seconds since 1970."""
        timeline = self.past.timeline
        return timeline.log.times[timeline.numbers[commit]]
