"""A place where a file names another."""

from typing import Any, Literal, NamedTuple

from doc_check.core import paths
from doc_check.core.findings import Span
from doc_check.core.text import Source
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document

Kind = Literal[
    "link",  # a Markdown link, a link definition, or `href`
    "image",
    "wiki",  # [[name]]
    "relation",  # a frontmatter value
    "at",  # @path, which is an import in the files that the agent loads by itself
    "code",  # a code span that is one path
    "prose",  # a path in running text, or in a comment of a source file
    "tree",  # a row of a drawn tree
    "script",  # a file that a shell command runs or enters
    "argument",  # any other path in a shell command
    "listing",  # the comment that says which file a code block shows
    "diagram",  # a path in a Mermaid diagram
]
DECLARED: tuple[Kind, ...] = ("link", "image", "relation")
LINKS: tuple[Kind, ...] = (*DECLARED, "wiki")


class Piece(NamedTuple):
    """Some text, and the offsets at which it is written."""

    text: str
    start: int
    end: int


class Citation(NamedTuple):
    """A section named after a path."""

    form: str  # "quoted" for `"Title"`, "sign" for `§ Title`, and "number" for `§7`
    title: Piece


class Address(NamedTuple):
    """All that decides where a reference leads, in any snapshot of the project."""

    source: str  # the file that it stands in
    path: str
    kind: str
    origin: str = ""
    folder: str = ""
    rows: str = ""


class Reference:
    is_example = False  # it stands in a code block, or in other text that only shows markup
    relation = ""  # the frontmatter key
    partial = ""  # what follows `path`, from the first name with a wildcard or placeholder on
    origin = ""  # "project", "skill" or "plugin", after a prefix such as `${CLAUDE_SKILL_DIR}/` or `mdc:`
    folder = ""  # where a `cd` has left the shell
    rows = ""  # for a row of a tree: the top row and a sample of the others, one to a line
    fragment: Piece | None = None  # after `#`
    lines: Piece | None = None  # `5` or `5-6` after a colon, `L5` or `L5-L6` after `#`
    label: Piece | None = None  # the text of a link
    citation: Citation | None = None

    def __init__(self, source: Source, kind: Kind, path: str, start: int, end: int) -> None:
        self.source = source
        self.kind = kind
        self.path = path  # decoded; empty for an anchor in the same file; with its parents, for a row of a tree
        self.start = start  # where the path alone is written
        self.end = end

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)

    @property
    def written(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def may_name_a_document(self) -> bool:
        return self.kind == "wiki" or paths.is_markdown(self.path)

    @property
    def address(self) -> Address:
        return Address(self.source.path, self.path, self.kind, self.origin, self.folder, self.rows)

    @property
    def section(self) -> Citation | None:
        """Its citation, or its fragment in the form "anchor" for a link and "fragment" for any other path."""
        if not self.fragment:
            return self.citation
        if self.kind in ("link", "image"):
            return Citation("anchor", self.fragment)
        return Citation("fragment", self.fragment)

    @property
    def block(self) -> Block | None:
        """None in frontmatter and in source code. Unlike the fields, this needs the document parsed."""
        if not isinstance(self.source, Document):
            return None
        return self.source.block_at(self.start)

    def as_row(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "source"}

    @staticmethod
    def from_row(source: Source, row: dict[str, Any]) -> "Reference":
        reference = Reference.__new__(Reference)
        vars(reference).update(row, source=source)
        for name in row.keys() & ("fragment", "lines", "label"):
            setattr(reference, name, Piece(*row[name]))
        if citation := row.get("citation"):
            reference.citation = Citation(citation[0], Piece(*citation[1]))
        return reference
