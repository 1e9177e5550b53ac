"""Which files a run checks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError

if TYPE_CHECKING:  # a report from the cache needs no project
    from doc_check.project.project import Project


class Selection(NamedTuple):
    named: Sequence[str] = ()  # project paths of files and folders
    all_markdown: bool = False
    is_by_user: bool = True  # False when the hook or the editor names a file, which then gets what a plain run gives it

    @property
    def is_whole_project(self) -> bool:
        return not self.named or "" in self.named

    def files(self, project: "Project") -> list[str]:
        found = set()
        for path in self.named or [""]:
            real = project.repo.real(path)
            if not path and self.all_markdown:
                found.update(project.markdown)
            elif not path:
                found.update(project.corpus)
            elif real is not None and project.repo.is_folder(path):
                found |= _markdown_under(project, real)
            else:
                found.add(real or path)
        if not found:
            raise DocCheckError(f"nothing to check: {self._why_empty(project)}")
        return sorted(found)

    def _why_empty(self, project: "Project") -> str:
        where = ", ".join(self.named) or project.repo.location.root
        if project.config.exclude and self.is_whole_project:
            where += " that `exclude` lets through"
        if self.all_markdown or not self.is_whole_project:
            return f"there is no Markdown in {where}"
        return f"there is no CLAUDE.md, AGENTS.md or other agent file in {where}; name a file, or use --all"


def _markdown_under(project: "Project", folder: str) -> set[str]:
    """A folder that is wholly excluded or ignored is still checked when the user names it."""
    if found := {path for path in project.markdown if paths.is_within(path, folder)}:
        return found
    return {project.repo.find(path) or path for path in project.repo.walk(folder) if paths.is_markdown(path)}
