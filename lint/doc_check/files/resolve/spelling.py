"""Write a reference again, so that it names another target in the same style."""

import re

from doc_check.core import paths
from doc_check.markdown.references.model import Piece, Reference

_BORDER = r"(?m).{0,200}(?:[│┃║]|\|[ \t]*$)"  # of a drawn box, which a longer or shorter name would bend
_UNSAFE = r"[^\w./@+\[\]-]"  # in a path that is no link


def respelled(reference: Reference, base: str, target: str) -> str | None:
    """The text for `reference.start` to `.end` that reaches `target` from `base`, or None when there is no safe one."""
    written = reference.written
    if "\n" in written or (reference.origin and not paths.is_within(target, base)):
        return None
    if reference.kind == "wiki":
        return _last_names(reference, target)
    if reference.kind == "tree":
        return _tree_row(reference, base, target)
    if reference.kind in ("link", "image"):
        return as_destination(_in_the_style_of(written, base, target))
    portable = written.replace("\\", "/")
    if reference.kind in ("code", "prose", "diagram") and not (paths.is_within(target, base) or portable[:3] == "../"):
        base = ""  # text gives a path from the root sooner than it climbs with `..`
    text = _in_the_style_of(portable, base, target)
    if re.search(_UNSAFE, text):
        return None
    if portable != written:  # a command for Windows
        return text.replace("/", "\\")
    return text


def shortened(reference: Reference, old: str, new: str) -> str | None:
    """For a short name. None if it names a note by its title, which stays."""
    if _last_names(reference, old) != reference.written:
        return None
    return _last_names(reference, new)


def as_destination(path: str) -> str:
    """The path as it must be written between a link's brackets."""
    return re.sub(r"[\s()<>#?%\"'\\]", lambda char: "%" + char[0].encode().hex("%").upper(), path)


def rewritten(reference: Reference, text: str, old: str, new: str) -> list[Piece]:
    """All that changes when the reference is written as `text`, since the path `old` is now `new`."""
    source, start, end = reference.source.text, reference.start, reference.end
    if reference.is_example and len(text) != end - start and re.compile(_BORDER).match(source, end):
        return []
    if reference.kind == "tree" and (gap := re.compile(r" {2,}(?=\S)").match(source, end)):
        return [Piece(f"{text} ".ljust(gap.end() - start), start, gap.end())]  # its comment keeps its column
    if label := relabelled(reference, text, old, new):
        return [label, Piece(text, start, end)]
    return [Piece(text, start, end)]


def relabelled(link: Reference, text: str, old: str, new: str) -> Piece | None:
    """A label that only repeats the path, or the file's name, would go on naming the old one."""
    if not link.label:
        return None
    shown = link.label.text.strip("`*").partition("#")[0].partition(":")[0]
    # The later of two equal keys wins. A label that is the path from the root stays right if only the base was wrong.
    successors = {link.written.removeprefix("./"): text.removeprefix("./"), link.written: text}
    if old == new or link.written not in (old, paths.name(old)):
        successors |= {paths.name(old): paths.name(new), old: new, f"{old}/": f"{new}/"}
    successor = successors.get(shown, shown)
    if successor == shown or not re.search(r"[./]", shown) or re.search(r"[\[\]`*<]", successor):
        return None
    start = link.label.start + link.label.text.index(shown)
    return Piece(successor, start, start + len(shown))


def _in_the_style_of(written: str, base: str, target: str) -> str:
    text = paths.relative(target, base)
    if written.startswith("/"):
        text = f"/{target}"
    elif written.startswith("./") and not text.startswith("../"):
        text = f"./{text}"
    if written.endswith("/"):
        text += "/"
    return text


def _last_names(reference: Reference, target: str) -> str | None:
    """As many of the target's last names as the reference gives."""
    written, unsafe = reference.written.rstrip("/"), _UNSAFE
    if reference.kind == "wiki":
        unsafe = r"[\[\]|#^]"
        if not paths.is_markdown(written):
            target = target.removesuffix(".md")
    count = len(written.split("/"))
    last_slash = reference.written.removeprefix(written)
    text = "/".join(target.split("/")[-count:]) + last_slash
    if re.search(unsafe, text):
        return None
    return text


def _tree_row(reference: Reference, base: str, target: str) -> str | None:
    """A row cannot move to another branch by a splice, so only a new name under the same row is offered."""
    name = reference.written.strip("/")
    above = reference.path.removesuffix(reference.written).strip("/")
    # The top row may be only a label for the base.
    for folder in paths.child(base, above), paths.child(base, above.partition("/")[2]):
        text = target.removeprefix(folder.rstrip("/")).lstrip("/")
        is_same_depth = text.count("/") == name.count("/") or reference.rows.startswith(reference.path + "\n")
        if paths.is_within(target, folder.rstrip("/")) and is_same_depth and text != name and " " not in text:
            return reference.written.replace(name, text, 1)
    return None
