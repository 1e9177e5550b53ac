"""Trees of files, drawn with box characters, ASCII or indentation alone."""

import re

from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference
from doc_check.markdown.references.shapes import has_file_name, is_pathlike

_LANGUAGES = {"", "text", "txt", "plain", "plaintext", "tree", "bash", "sh", "shell", "console", "ascii", "none"}
_BRANCH = r"[├└┣┗][─━]|[|`+\\]--+ ?[\w.]"
_ROW = (
    r"(?P<drawing>(?:[\s│┃├└┣┗─━┬|]|[`+\\]?--+|[-*] )*+)(?:[📁📂📄]\s*)?(?!//)"
    # Japanese and Chinese remarks may touch a file's name.
    r"(?P<name>[^\s#←—:]+?\.[a-z]+(?=[\u3040-\u9fff（])|[^\s#←—:]+)(?P<rest>.*)"
)
_REMARK = r"$|\s*(?:#|//|←|<-|—|–|→|->|\(|\[|:)|\s+[^\w\s]|\s{2,}"
# `(shop)/` is a folder, and `(more)` is not.
_NAME = r"(?!\([^/]*\Z|.*\.\.\.)(?=.*\w)[\w\u0300-\u036f\u3099\u309a.@+\[\]()$/-]+"
_SAMPLED_ROWS = 30  # enough to tell which folder a tree is drawn from


def tree_references(document: Document, block: Block) -> list[Reference]:
    """The rows of the trees in a code block. Each top row of a drawing starts another tree."""
    if block.info not in _LANGUAGES:
        return []
    is_drawn = re.search(_BRANCH, block.text) is not None
    if not is_drawn and not re.search(r"/(?:\s|[#←—:]|\Z)", block.text):
        return []
    rows = _rows(block)
    names = []
    for _, row in rows:
        if is_pathlike(row["name"]) and re.match(_REMARK, row["rest"]):
            names.append(row["name"])
    if len(names) * 2 <= len(rows) or not (is_drawn or any(name.endswith("/") for name in names)):
        return []
    trees: list[list[Reference]] = [[]]
    ancestors: list[tuple[int, str | None]] = [(-1, "")]  # the indentation and path of each; None for a label
    for offset, row in rows:
        depth, start = len(row["drawing"].expandtabs(4)), offset + row.start("name")
        while ancestors[-1][0] >= depth:
            ancestors.pop()
        path = _path_of(row, ancestors[-1][1])
        if len(ancestors) == 1 and (row["name"] in (".", "./", "/") or (is_drawn and not row["drawing"].strip())):
            trees.append([])
            path = path or ""  # whatever else a top row says, it stands for the folder that is drawn
        ancestors.append((depth, path))
        if path:
            trees[-1].append(Reference(document, "tree", path, start, start + len(row["name"])))
    references = []
    for tree in trees:
        step = len(tree) // _SAMPLED_ROWS + 1
        sample = "\n".join(reference.path for reference in tree[::step])
        for reference in tree:
            reference.rows = sample
        references += tree
    return references


def _rows(block: Block) -> list[tuple[int, re.Match[str]]]:
    """Without the descriptions that run on from the row above, which have no branch of their own."""
    rows: list[tuple[int, re.Match[str]]] = []
    for offset, line in block.code_lines():
        row = re.fullmatch(_ROW, line.rstrip())
        if not row:
            continue
        is_under_a_remark = rows and rows[-1][1]["rest"] and row.start("name") > rows[-1][1].end("name") + len("  ")
        is_beside_the_trunk = row["drawing"].rstrip().endswith(("│", "┃", "|")) and not is_pathlike(row["name"])
        if not (is_under_a_remark or is_beside_the_trunk) or re.search(_BRANCH, row["drawing"] + row["name"]):
            rows.append((offset, row))
    return rows


def _path_of(row: re.Match[str], above: str | None) -> str | None:
    """None for a row that names no path, and for all beneath it."""
    name = row["name"]
    if above is None or not re.fullmatch(_NAME, name) or not (is_pathlike(name) or re.match(_REMARK, row["rest"])):
        return None
    if not above:
        return name
    if has_file_name(above) and not above.rpartition("/")[2].startswith("."):
        return None  # what hangs under a file is its content
    return f"{above.rstrip('/')}/{name.lstrip('/')}"
