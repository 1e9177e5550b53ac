"""What Gemini CLI loads."""

import re

from doc_check.core import paths
from doc_check.core.store import stored
from doc_check.loading.listings import ListEntry, shared_skills
from doc_check.loading.model import Context, Loader, Moment
from doc_check.loading.settings import Settings, parse_settings
from doc_check.markdown.document import Document

_SETTINGS = ".gemini/settings.json"
# It knows no Markdown: code is whatever lies between two equal runs of backticks, and a path ends at white space.
_CODE_OR_IMPORT = r"(?s)(`{1,9}).*?\1|(?<![^ \t\n])@(?=(?P<path>[A-Za-z./][^ \t\n]*))"
_STRING_OR_COMMENT = r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'


class Gemini(Loader):
    name = "gemini"
    title = "Gemini CLI"
    max_hops = 5

    def list_entries(self, context: Context) -> list[ListEntry]:
        homes = [paths.child(context.folder, home) for home in (".agents/skills", ".gemini/skills")]
        return shared_skills(self._repo, homes)

    @staticmethod
    @stored()
    def import_words(document: Document) -> list[tuple[int, str]]:
        matches = re.finditer(_CODE_OR_IMPORT, document.text)
        return [(match.start(), match["path"]) for match in matches if match["path"]]

    def import_obstacle(self, target: str) -> str | None:
        if " " in target:
            return "space"
        return None

    def _folders_with_instructions(self) -> set[str]:
        return self._folders_with(self._names(""))

    def _load_folder(self, context: Context, folder: str, moment: Moment) -> None:
        unnamed = paths.child(folder, "AGENTS.md")
        if self._repo.is_file(unnamed):
            context.skipped[unnamed] = f"Gemini CLI reads it only if `context.fileName` in {_SETTINGS} names it"
        for name in self._names(context.folder):
            self._load(context, paths.child(folder, name), moment)

    def _names(self, start: str) -> list[str]:
        """The settings of the launch folder add names, before the usual one. Their JSON may have comments."""
        text = self._repo.text(paths.child(start, _SETTINGS)) or ""
        settings = Settings([parse_settings(text and re.sub(_STRING_OR_COMMENT, r"\1", text))])
        names = []
        for name in settings.strings("context", "fileName"):
            if path := paths.join("", name.strip()):
                names.append(path)
        return [*names, "GEMINI.md"]
