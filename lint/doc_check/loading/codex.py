"""What Codex loads. The project is taken as trusted, since its own settings count only then."""

from typing import Any

from doc_check.core import paths
from doc_check.core.text import decode
from doc_check.loading.listings import ListEntry, shared_skills
from doc_check.loading.model import Context, Loaded, Loader, Moment
from doc_check.loading.settings import Settings

_SETTINGS = ".codex/config.toml"
_FALLBACKS = "project_doc_fallback_filenames"
_LIMIT = "project_doc_max_bytes"


class Codex(Loader):
    name = "codex"
    title = "Codex"
    follows_imports = False
    loads_on_read = False

    def lines(self, file: Loaded) -> list[tuple[int, str]]:
        return list(enumerate(decode(file.document.data[: file.cut]).split("\n"), 1))

    def list_entries(self, context: Context) -> list[ListEntry]:
        settings = self._settings(context.folder)
        if settings.values(_FALLBACKS) or settings.values(_LIMIT):
            context.notices.append(f"Codex obeys {_SETTINGS} only once you have marked the project as trusted.")
        for file in context.files:
            if file.cut is not None:
                context.notices.append(f"Codex stops reading in line {len(self.lines(file))} of {file.path}.")
        homes = [paths.child(folder, ".agents/skills") for folder in paths.lineage(context.folder)]
        return shared_skills(self._repo, homes)

    def limit(self, start: str) -> int:
        """How many bytes of instructions a session that starts in this folder gets in all."""
        return int(self._settings(start).number(32 * 1024, _LIMIT))

    def _folders_with_instructions(self) -> set[str]:
        return self._folders_with(self._names(""))

    def _load_folder(self, context: Context, folder: str, moment: Moment) -> None:
        start = context.folder
        if moment != "launch":  # a file below the launch folder loads only in a session that starts beside it
            start = folder
        found = self._candidates(folder, start)
        if not found:
            return
        path, limit = found[0], self.limit(start)
        for hidden in found[1:]:
            context.skipped[hidden] = f"Codex reads one file in each folder, and {path} comes first"
        room = limit - self._bytes_above(folder, start)
        if context.read and moment == "on-read":
            context.skipped[path] = "Codex loads it only when it starts in that folder, or below it"
        elif room <= 0:
            context.skipped[path] = f"Codex has stopped reading by then, after {limit:,} bytes"
        else:
            self._load(context, path, moment, room=room)

    def _bytes_above(self, folder: str, start: str) -> int:
        total = 0
        for above in paths.lineage(folder)[1:]:
            found = self._candidates(above, start)
            document = found and self._library.get(found[0])
            if document and not self._is_blank(document):
                total += len(document.data)
        return total

    def _candidates(self, folder: str, start: str) -> list[str]:
        """The folder's files that bear one of the names. The first hides the others, even when it is empty."""
        named = [paths.child(folder, name) for name in self._names(start)]
        return [path for path in named if self._repo.has_entry(path)]

    def _names(self, start: str) -> list[str]:
        names = ["AGENTS.override.md", "AGENTS.md"]
        for name in self._settings(start).strings(_FALLBACKS):
            if name.strip(". ") and "/" not in name and name not in names:
                names.append(name)
        return names

    def _settings(self, start: str) -> Settings:
        def read() -> Settings:
            folders = reversed(paths.lineage(start))
            return Settings([self._read_settings(folder) for folder in folders])

        return self._repo.once((_SETTINGS, start), read)

    def _read_settings(self, folder: str) -> dict[str, Any]:
        text = self._repo.text(paths.child(folder, _SETTINGS)) or ""
        if "project_doc_" not in text:  # this spares most runs the import
            return {}
        import tomllib

        try:
            return tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError):
            return {}
