"""Write a reference again, so that it names another target in the same style."""

import re
from urllib.parse import quote

from doc_check.core import paths
from doc_check.refs.model import Reference


def respelled(reference: Reference, base: str, target: str) -> str | None:
    """The text for `reference.start` to `.end` that reaches `target` from `base`, or None when there is no safe one."""
    written = reference.written
    if "\n" in written or reference.kind == "wiki":
        return None
    if reference.kind == "tree":
        return _tree_entry(reference, target)
    from_root = written.startswith("/")
    leaves_base = not paths.is_within(target, base)
    if from_root or (leaves_base and reference.kind in ("code", "prose") and not written.startswith("../")):
        base = ""
    text = paths.relative(target, base)
    if from_root or (written.startswith("./") and not text.startswith("../")):
        text = ("/" if from_root else "./") + text
    text += "/" * written.endswith("/")
    if reference.kind in ("link", "image"):
        return re.sub(r"[\s()<>#?%\"']", lambda char: quote(char[0]), text)
    return text if re.fullmatch(r"[\w./@+\[\]-]+", text) else None


def _tree_entry(reference: Reference, target: str) -> str | None:
    """An entry cannot move to another branch by a splice, so only a new name in the same folder is offered."""
    name, folder = reference.written, reference.path.removesuffix(reference.written).strip("/")
    stays = "/" not in name.strip("/") and folder and f"/{paths.parent(target)}".endswith(f"/{folder}")
    return paths.name(target) + "/" * name.endswith("/") if stays and paths.name(target) != name.strip("/") else None
