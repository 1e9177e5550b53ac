"""Whether a path that did not exist when it was written is still meant to be one of the project's.

The hard evidence for that is live siblings: in its tree, in its list, or in the folder that it names.
"""

import re
from typing import NamedTuple

from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths, words
from doc_check.core.kinds import skill_folder
from doc_check.core.store import stored
from doc_check.files.resolve import places
from doc_check.markdown.document import Document
from doc_check.markdown.prose.quotations import words_of
from doc_check.markdown.prose.sentences import REACH, ends_with_colon, sentence_after, sentence_before
from doc_check.markdown.references.model import Reference
from doc_check.markdown.references.shapes import is_pathlike, is_placeholder, is_source

_DEEP = 3  # folders; `src/app/models.py` could be in any project
_FEWEST_SIBLINGS = 2  # one may exist by luck
_LIVE_SHARE = 0.6  # a list of real files with a stale entry has more live ones than this, and a list of samples fewer
_MOST_WORDS = 6  # "The entry point is in `a.py`" has no room to say anything else of the file
_TEST = r"(?:^|/)(?:test_[^/]*|[^/]*(?:[._-](?:test|spec)|Tests?)\.\w+)\Z"
_PATH = r"(?a)(?<![\w./-])(?!e\.g)[\w-]*+[./][\w./-]*\w"  # a word within one, as in `docs/new.md`, says nothing


class _Surroundings(NamedTuple):
    series: list[int]  # the start and end of the list or table of which the path is an entry, if it is one
    is_pointer: bool  # its sentence does little more than name it
    is_unclaimed: bool  # its sentence, lead-in or heading says that it need not exist


def is_meant(reference: Reference, now: Snapshot, was_removed: bool) -> bool:
    path, source = reference.path.removeprefix("./"), reference.source.path
    kind = now.project.kind(source)
    if reference.partial or not is_pathlike(path) or is_placeholder(path) or path.startswith(("/", "../")):
        return False
    if reference.origin in ("skill", "plugin"):  # it should come with them
        return is_source(path) or paths.is_markdown(path)
    if reference.kind in ("argument", "listing", "at") or kind.is_template or now.project.is_only_followed(source):
        return False
    is_deep = reference.kind == "code" and path.count("/") >= _DEEP and is_source(path) and not was_removed
    if is_deep and namesake(now, path) and now.is_folder(paths.parent(path)):
        return True  # only its folder is wrong, so no wording matters
    if reference.kind == "tree":
        has_siblings = _has_a_live_tree(reference, now, was_removed)
    elif reference.kind == "script":
        is_sample = re.search(_TEST, path) and not was_removed and not namesake(now, path)  # of how to run one test
        has_siblings = is_source(path) and not is_sample and _has_a_live_folder(reference, now)
    else:
        # Whoever names a removed path in a sentence knows of it.
        is_in_a_folder = not was_removed and _has_a_live_folder(reference, now) and _surroundings(reference).is_pointer
        has_siblings = is_in_a_folder or _has_a_live_list(reference, now)
    if not has_siblings or (kind.is_reusable and not _is_of_this_project(reference, now)):
        return False
    return (was_removed and reference.kind == "script") or not is_unclaimed(reference)


def is_unclaimed(reference: Reference) -> bool:
    return _surroundings(reference).is_unclaimed


def namesake(now: Snapshot, path: str) -> str:
    """A hint, where a single file has the same name."""
    found = now.ending_with(paths.name(path.rstrip("/")))
    if len(found) != 1:
        return ""
    return f"; there is a `{found[0]}`"


def _has_a_live_tree(row: Reference, now: Snapshot, was_removed: bool) -> bool:
    place = places.tree_place(now, row.address)
    if not place or row.rows.count("\n") < _FEWEST_SIBLINGS:
        return False
    if not (was_removed or is_source(row.path) or row.path.endswith("/") or now.is_file(paths.name(row.path))):
        return False  # data and documents are often drawn as samples, unless the root has that very file
    # A tree that only skips a folder above its rows is still this project's.
    unknown = [dead for dead in place.dead_rows if not namesake(now, dead)]
    return len(unknown) * 2 <= place.row_count


def _has_a_live_list(reference: Reference, now: Snapshot) -> bool:
    is_a_product = reference.kind != "code" and "/" not in reference.path  # such as Next.js
    if is_a_product or not (is_source(reference.path) or reference.path.endswith("/")):
        return False
    series = _surroundings(reference).series
    return bool(series) and _are_mostly_live(reference, series[0], series[1], now)


def _has_a_live_folder(reference: Reference, now: Snapshot) -> bool:
    """The folder that the path names has files like it, or only the folder is wrong."""
    if "/" not in reference.path.strip("./"):
        return reference.kind == "script" and reference.path.startswith("./") and not reference.folder
    if is_source(reference.path) and namesake(now, reference.path):
        return True
    for _, path in places.readings(now, reference.address):
        folder = paths.parent(path)
        has_the_like = (folder, paths.extension(path)) in now.repo.kinds_of_file
        if now.is_folder(folder) and (has_the_like or reference.path.endswith("/") or namesake(now, path)):
            return True
    return False


def _is_of_this_project(reference: Reference, now: Snapshot) -> bool:
    """A skill or command may be written for any project, and then a folder such as `src/` exists by luck."""
    own_folder = skill_folder(reference.source.path)
    for _, path in places.readings(now, reference.address):
        if own_folder and paths.parent(path).startswith(f"{own_folder}/") and now.is_folder(paths.parent(path)):
            return True  # it names one of its own scripts or pages
    top, slash, _ = reference.path.removeprefix("./").partition("/")
    if slash and not now.ending_with(top):
        return False  # it tells of the project that the skill was copied from
    is_code = is_source(reference.path) and reference.kind != "tree"
    return is_code and _are_mostly_live(reference, 0, len(reference.source.text), now)


def _are_mostly_live(reference: Reference, start: int, end: int, now: Snapshot) -> bool:
    """Of the other files and folders that a stretch of its document names."""
    document = now.claimants[reference.source.path]

    def count() -> bool:
        is_live = {}
        for each in now.project.references.between(document, start, end):
            if is_pathlike(each.path) and not each.partial:
                is_live[each.path] = bool(now.project.resolver.targets(each))
        live = sum(is_live.values())
        return live >= _FEWEST_SIBLINGS and live > (len(is_live) - 1) * _LIVE_SHARE

    return now.once(("mostly live", document.path, start, end), count)


def _surroundings(reference: Reference) -> _Surroundings:
    assert isinstance(reference.source, Document)
    return _Surroundings(*_read_surroundings(reference.source, reference.start, reference.end))


@stored()
def _read_surroundings(document: Document, start: int, end: int) -> _Surroundings:
    """It is stored, so that to judge the document again after a change to the project needs no parse."""
    block, section = document.block_at(start), document.section_at(start)
    assert block
    before, after = "", document.text[end : end + REACH].partition("\n")[0]
    if block.kind != "code":
        before = sentence_before(block.prose, start - block.start)
        after = sentence_after(block.prose, end - block.start)
    is_entry = not words_of(before) or (ends_with_colon(before) and len(words_of(before)) < _MOST_WORDS)
    is_pointer = is_entry or len(words_of(f"{before} {after}")) <= _MOST_WORDS
    if is_entry:
        after = re.split(r"[:：]| [-–—]+ ", after)[0]  # the rest of an entry says what the file does
    series: list[int] = []
    around = [before, after]
    if section:
        around.append(section.title)
    for outer in block, *block.ancestors():
        if outer.kind == "row":
            around.append(document.text[max(outer.start, block.start - REACH) : block.start])
        elif outer.kind in ("list", "table", "code"):
            lead_in = document.text[max(0, outer.start - REACH) : outer.start].rstrip(": *\n")
            around.append(sentence_before(lead_in, len(lead_in)))
            if is_entry and not series and outer.kind != "code":
                series = [outer.start, outer.end]
    wording = re.sub(_PATH, " ", " § ".join(around))
    is_unclaimed = words.pattern("references.unclaimed").search(wording) is not None
    return _Surroundings(series, is_pointer, is_unclaimed)
