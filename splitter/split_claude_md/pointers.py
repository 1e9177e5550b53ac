"""The root's new text: a line on each file, and a link where text has left a gap."""

import re
from collections import defaultdict
from collections.abc import Collection

from doc_check.core import paths
from doc_check.edit.layout import runs
from doc_check.edit.names import plain_words
from doc_check.edit.summary.generate import CLOSE, OPEN
from doc_check.files.resolve.spelling import as_destination
from doc_check.loading.import_attempts import as_import
from doc_check.markdown.prose.dates import day_in
from split_claude_md.destinations import log_name
from split_claude_md.original import OriginalFile
from split_claude_md.phrases import in_any_language
from split_claude_md.plan import Destination, Plan, Route

# How many characters of headings a line gives.
_SUBJECTS = 110
_SUBJECTS_AS_WHEN = 400  # where they are all that tells the agent when to read the file
_SUBJECTS_OF_LOADED = 40  # where the agent sees the file anyway
_MOST_RULE_LINES = 3  # more rule files share one line, since they load by themselves
_LIST_BYTES = 3000  # more than the lists of any real root take


def added_text(plan: Plan, known: Collection[str]) -> dict[int, list[str]]:
    """By the line of the root that it follows, or 0. The `known` files are listed or loaded already."""
    original, outline = plan.original, plan.original.outline
    added: dict[int, list[str]] = defaultdict(list)
    for file, lines in plan.files.items():
        for section, run in plan.stretches(lines):
            if file.route is Route.NOTE and run.start - 1 in section.lines and run.start - 1 not in plan.homes:
                added[run.start - 1] += "", original.phrases["see"].format(link=_link(original, file.path)), ""
    new: list[str] = []
    for key, items in _lists(plan, {*known, *original.earlier.files}).items():
        if earlier := original.earlier.lists.get(key):
            added[earlier.end_line][:0] = [*items, ""]
        else:
            new += "", original.phrases[key], "", *items, ""
    if plan.summary and plan.summary.output not in original.earlier.files:
        how = original.phrases["logs"]
        if plan.summary.is_index:
            how = original.phrases["index"]
        how = how.format(logs=log_name(plan.summary, "<date>-<topic>"), open=OPEN, close=CLOSE)
        pointer = "", original.phrases["history"].format(output=plan.summary.output), how, ""
        places = _places_of_logs(plan)
        for line in places:
            added[line] += pointer
        if not places:
            new += pointer
    if new and not any(section.title in in_any_language("heading") for section in outline.sections):
        levels = [section.level for section in outline.subjects if section.level]
        level = max(2, min(levels, default=2))
        new[:0] = "", f"{'#' * level} {original.phrases['heading']}"
    if new:
        added[_place_of_lists(plan)] += new
    return added


def subjects(plan: Plan, lines: list[int]) -> list[str]:
    """What the lines hold, by their outermost headings."""
    outline = plan.original.outline
    held = dict.fromkeys(map(outline.section_at, lines))
    tops = [section for section in held if held.keys().isdisjoint(section.above)]
    titles, named = [], {outline.title}
    for top in tops:
        title = plain_words(top.title)
        if " " not in title and top.above and top.above[-1] not in named:  # "Usage" says nothing by itself
            named.add(top.above[-1])
            title = f"{plain_words(top.above[-1].title)} > {title}".strip(" >")
        titles.append(title)
    if len(tops) == 1:
        for child in tops[0].children:
            if child in held and not day_in(child.title):
                titles.append(plain_words(child.title))
    return [title for title in dict.fromkeys(titles) if title]


def as_text(when: str) -> str:
    """Words from a plan, so that they can start a pointer and be no link, import or HTML."""
    pieces = re.split(r"(`[^`]+`)", " ".join(when.split()).rstrip(".,:; "))
    for index in range(0, len(pieces), 2):
        pieces[index] = re.sub(r"[\\`\[\]<>*]|(?<!\S)@", r"\\\g<0>", pieces[index])
    return re.sub(r"^(\d+(?=[.)] )|(?=[#+~-]))", r"\1\\", "".join(pieces))


def _lists(plan: Plan, known: set[str]) -> dict[str, list[str]]:
    """The items on the files that load with the root, and those on the others, by the key of their lead-in."""
    original, lists = plan.original, defaultdict(list)
    scoped = []
    for file in plan.files:
        if file.route is Route.RULE and plan.trigger(file):
            scoped.append(file.path)
    if len(scoped) > _MOST_RULE_LINES:
        known.update(scoped)
        folder = paths.relative(paths.parent(scoped[0]), paths.parent(original.path))
        if (line := f"- {original.phrases['rules'].format(folder=folder)}") not in original.document.lines:
            lists["notes"].append(line)
    for file, lines in plan.files.items():
        if file.path in known:
            continue
        if plan.trigger(file):
            lists["notes"].append(_pointer(original, file, subjects(plan, lines)))
            continue
        item = f"- {_link(original, file.path)}"  # as a link, so that the check reports it if the file goes
        if file.route is Route.IMPORT:
            item = f"- @{as_import(paths.relative(file.path, paths.parent(original.path)))}"
        if not plan.is_lean and (titles := subjects(plan, lines)):
            item += f" — {_listed(titles, _SUBJECTS_OF_LOADED)}"
        lists["files"].append(item)
    return dict(sorted(lists.items()))


def _pointer(original: OriginalFile, file: Destination, titles: list[str]) -> str:
    phrases = original.phrases
    if file.when:
        when = as_text(file.when)
    elif file.route is Route.FOLDER:
        when = phrases["when-paths"].format(paths=f"`{paths.parent(file.path)}/`")
    elif file.scope:
        globs = []
        for glob in file.scope:
            globs.append(f"`{paths.child(original.owner, glob.removesuffix('**'))}`")
        when = phrases["when-paths"].format(paths=", ".join(globs))
    else:
        subject = _listed(titles, _SUBJECTS_AS_WHEN) or plain_words(paths.bare_name(file.path))
        when, titles = phrases["when-subject"].format(subject=subject), []
    pointer = phrases["pointer"].format(when=when, link=_link(original, file.path))
    if titles and file.route is Route.NOTE:
        pointer += f": {_listed(titles, _SUBJECTS)}"
    elif titles:
        pointer += f": {_listed(titles, _SUBJECTS_OF_LOADED)}"
    return f"- {pointer}."


def _listed(titles: list[str], room: int) -> str:
    text = ", ".join(titles)
    cut = text.find(", ", room)
    if cut < 0:
        return text
    return f"{text[:cut]} …"


def _link(original: OriginalFile, path: str) -> str:
    name = re.sub(r"[\[\]\\]", r"\\\g<0>", paths.name(path))
    return f"[{name}]({as_destination(paths.relative(path, paths.parent(original.path)))})"


def _places_of_logs(plan: Plan) -> list[int]:
    """Under the heading of each log, where that stays."""
    outline, places = plan.original.outline, {}
    for run in reversed(runs(plan.history)):
        before = outline.section_at(run.start - 1)
        if run.start - 1 not in plan.homes and run.start in before.span and before is not outline.title:
            places[before] = run.start - 1
    return list(places.values())


def _place_of_lists(plan: Plan) -> int:
    """Beside an earlier list, or at the end, unless an agent stops reading before that."""
    original, end = plan.original, plan.original.outline.end
    if earlier := list(original.earlier.lists.values()):
        return earlier[0].end_line
    size = original.size(plan.root) + _LIST_BYTES
    cuts = [reader.loaded.cut for reader in original.readers if reader.loaded.cut]
    if cuts and min(cuts) < size:
        for section in original.outline.subjects:
            if section.level:
                end = min(end, section.lines.start)
    for line in reversed(plan.root):
        if line < end:
            return line
    return 0
