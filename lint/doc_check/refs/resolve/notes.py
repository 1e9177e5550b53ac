"""Find a note as wiki links name it: by its file name, with or without folders, or by its title or aliases."""

from collections import defaultdict
from functools import cached_property

from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.refs.library import Library
from doc_check.refs.resolve.sections import title_key
from doc_check.repo.tree import Repo

_NAMING_KEYS = (("title",), ("name",), ("aliases",), ("id",))


class Notes:
    def __init__(self, repo: Repo, library: Library) -> None:
        self._repo = repo
        self._library = library
        self._titles: dict[str, dict[str, list[str]]] = {}

    def named(self, name: str, folder: str) -> list[str]:
        """The notes that `name` can mean from a file in `folder`. A neighbour wins over the others."""
        found = self._repo.ending_with(name) or self._repo.ending_with(f"{name}.md")
        if not found:
            key = title_key(name.removesuffix(".md"))
            found = self._by_stem.get(key) or self._by_title(folder.partition("/")[0]).get(key, [])
        return [path for path in found if paths.parent(path) == folder] or found

    @cached_property
    def _markdown(self) -> list[str]:
        return sorted(filter(paths.is_markdown, self._repo.files))

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._markdown:
            index[title_key(paths.name(path).rpartition(".")[0])].append(path)
        return index

    def _by_title(self, top: str) -> dict[str, list[str]]:
        """Titles cost a parse each, so only files with the linking file's top folder are searched."""
        if top not in self._titles:
            index = self._titles[top] = defaultdict(list)
            for path in self._markdown:
                if paths.parent(path).partition("/")[0] == top and (document := self._library.get(path)):
                    for key in set(map(title_key, _titles(document))):
                        index[key].append(path)
        return self._titles[top]


def _titles(document: Document) -> list[str]:
    fields = document.frontmatter.fields if document.frontmatter else []
    named = [value.text for field in fields if field.keys in _NAMING_KEYS for value in field.values]
    return [*(heading.title for heading in document.headings[:1]), *named]
