"""The root's new text: a line on each file, and where the history went."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from doc_check.config.model import SummarySettings
from doc_check.core import paths, words
from doc_check.edit.rebase import as_import
from doc_check.markdown.blocks import Block
from doc_check.summary.markers import CLOSE, OPEN
from split_claude_md.plan import NewFile
from split_claude_md.source import Source

_SCRIPTS = {"ko": "[\uac00-\ud7a3]", "ja": "[\u3041-\u30fa]", "zh": "[\u4e00-\u9fff]"}
_DESCRIPTION_CHARACTERS = 100


def file_list(source: Source, files: list[NewFile], room: int) -> list[str]:
    """At most `room` lines, if that can be done by naming several files on each."""
    if not files:
        return []
    names = [_name(source, file) for file in files]
    lines = [f"- {name}{_description(source, file)}" for name, file in zip(names, files, strict=True)]
    if len(lines) > (rows := room - 4) > 0:
        width = -(-len(names) // rows)
        lines = ["- " + " ".join(names[at : at + width]) for at in range(0, len(names), width)]
    return [*lines, ""] if earlier_list(source) else ["", _phrases(source)["files"], "", *lines, ""]


def history_pointer(source: Source, settings: SummarySettings) -> list[str]:
    logs = settings.sources.patterns[0].lstrip("/").replace("**/", "").replace("*", "<date>-<topic>")
    values = {"output": settings.output, "logs": logs, "open": OPEN, "close": CLOSE}
    return ["", *(_phrases(source)[key].format(**values) for key in ("history", "logs")), ""]


def earlier_list(source: Source) -> Block | None:
    """The list of files that an earlier split wrote."""
    leads = {table["files"] for table in _all_phrases().values()}
    pairs = pairwise(source.document.top_blocks)
    return next((block for lead, block in pairs if lead.text in leads and block.kind == "list"), None)


def earlier_lines(source: Source) -> Iterator[int]:
    """The text of an earlier split, which stays where it is."""
    pointers = tuple(table["history"].partition("{")[0] for table in _all_phrases().values())
    yield from (block.line for block in source.document.top_blocks if block.text.startswith(pointers))
    if listing := earlier_list(source):
        yield from (item.line for item in listing.children)


def _name(source: Source, file: NewFile) -> str:
    if file.is_imported:
        return "@" + as_import(paths.relative(file.path, paths.parent(source.path)))
    return f"`{file.path}`"


def _description(source: Source, file: NewFile) -> str:
    """Its headings, as words alone: markup, paths and claims would be read anew in the root."""
    titles = (re.sub(r"\([^()]*\)", "", section.title) for section in file.sections)
    plain = (" ".join(re.findall(r"(?:[^\W_]|(?<=\w)['’+#-])+|&(?= )", title)) for title in titles)
    kept = [title for title in dict.fromkeys(plain) if title and not words.pattern("claims.time-bound").search(title)]
    text = ""
    for title in kept:
        if text and len(text) + len(title) > _DESCRIPTION_CHARACTERS:
            text += ", and more" if _phrases(source) is _all_phrases()["en"] else " …"
            break
        text += f", {title}" if text else f" — {title[:_DESCRIPTION_CHARACTERS]}"
    return text


@lru_cache(maxsize=1)
def _phrases(source: Source) -> dict[str, str]:
    """Code and names are in Latin letters in any language, so a modest share of another script decides."""
    text = source.document.text
    language = next((key for key, script in _SCRIPTS.items() if len(re.findall(script, text)) * 20 > len(text)), "en")
    return _all_phrases()[language]


@cache
def _all_phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
