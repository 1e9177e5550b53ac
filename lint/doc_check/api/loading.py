"""`run.loading`: what Claude Code loads by itself."""

from doc_check.markdown.document import Document
from doc_check.project.project import Project


class LoadingView:
    def __init__(self, project: Project) -> None:
        self._loader = project.loader

    def at_launch(self) -> list[Document]:
        """What a session that starts at the root gets before its first prompt, in load order."""
        return [file.document for file in self._loader.context().files]

    def ever(self) -> list[Document]:
        """All that such a session can get, whichever files it opens, in load order."""
        return [file.document for file in self._loader.everything.files]
