"""The one planner. It sends past sessions to logs and, in a lean split, what can be looked up to notes.

Then it makes the root fit its limit, by moving sections to files that load with it.
"""

import re
from collections import defaultdict

from doc_check.core import paths, words
from doc_check.core.errors import DocCheckError
from doc_check.edit.names import slug
from doc_check.edit.summary.digest import Digest, Entry, sign_of_order
from doc_check.markdown.prose.dates import day_in
from doc_check.markdown.prose.orders import Force
from split_claude_md.destinations import local_route, new_file, refusal_of, summary_settings
from split_claude_md.evidence import PROCEDURES, orders_in, reason_to_stay, topic_of, topics_over
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Segment
from split_claude_md.plan import LOGS, Plan, Route
from split_claude_md.rewrite import root_size

_FEWEST_ENTRIES = 3  # fewer may be alike by chance
# These sizes are in bytes, of which about four make a token.
_SMALLEST_MOVE = 300  # less is not worth parting from the sections around it
_SHARED_NOTE = 3000  # a pointer takes about 150, so the shortest subjects share a note of at most this size
_COMMANDS = 2500  # room for some thirty commands with their comments
_LIST_LINES = 10  # the heading, lead-in and blank lines around the root's list of imports
_OPENING_SHARE = 0.25  # of the limit: a plain root keeps this much of its opening and of what asks to be read first
_OWN_FILE_SHARE = 0.3  # of the limit: where a topic needs several files, a section of this size gets its own
_ABOUT_WORK = {"commands", "practice", "rules"}
_OCCASIONS = ("changes", *PROCEDURES)  # each has a note of its own, however short


def make_plan(original: OriginalFile, is_lean: bool, route: Route) -> Plan:
    """`route` is the way for text that must stay loaded."""
    plan = Plan(original, is_lean)
    leaving = []
    for entry, doubt in session_entries(original).items():
        if doubt:
            plan.keep(entry.lines, doubt)
        else:
            leaving.append(entry)
    send_to_logs(plan, leaving)
    if is_lean:
        for section in original.outline.sections:
            _send_to_rule(plan, section)
        _send_to_notes(plan, _what_can_be_looked_up(plan))
    make_room(plan, route)
    return plan


def session_entries(original: OriginalFile) -> dict[Entry, str | None]:
    """The entries about past sessions, each with the reason, if there is one, why it should stay loaded."""
    digest, found = Digest(original.project, original.document), {}
    pending = original.outline.subjects[::-1]
    while pending:
        section = pending.pop()
        entries = _entries_of(original, digest, section)
        if not entries:
            pending += reversed(section.children)
        is_logged = _are_logged(original, entries)
        for entry in entries:
            found[entry] = original.why_it_must_load(entry.lines)
            if not original.outline.uncuttable.isdisjoint([entry.lines.start, entry.lines.stop]):
                found[entry] = "it lies in an HTML element"
            if not found[entry] and not is_logged and (sign := sign_of_order(original.document.text_of(entry.lines))):
                found[entry] = f'"{sign}" may be an order or an open task'
    return found


def _entries_of(original: OriginalFile, digest: Digest, section: Segment) -> list[Entry]:
    if not section.level or words.pattern("topics.rules").search(section.title):
        return []
    if date := day_in(section.title):  # as in "2026-04-02 session: the cache", and not "Session handling (2026-04-02)"
        undated = section.title[: date.start] + section.title[date.end :]
        if re.match(rf"\W*{words.source('topics.session')}(?: ?#?\d+| of| on)?\s*(?:$|[:：(（—–,|-])", undated):
            return digest.entries(range(section.head.start, section.span.stop))
    if any(_is_log_title(child.title) for child in section.children):
        return []
    entries = digest.entries(range(section.head.stop, section.span.stop))
    entry_lines = sum(len(entry.lines) for entry in entries)
    is_mostly_entries = entry_lines * 2 >= len(section.span)
    if not _is_log_title(section.title) and not (is_mostly_entries and _are_logged(original, entries)):
        return []
    # Where every other entry is one block, what follows the last one's block is a footer, which may be a rule.
    texts = [original.document.text_of(entry.lines).rstrip("\n -*_") for entry in entries]
    if len(texts) > 1 and "\n\n" in texts[-1] and not any("\n\n" in text for text in texts[:-1]):
        length = texts[-1].partition("\n\n")[0].count("\n") + 2
        entries[-1] = entries[-1]._replace(lines=entries[-1].lines[:length])
    return entries


def _is_log_title(title: str) -> bool:
    return bool(words.pattern("topics.history").search(title)) and not day_in(title)


def _are_logged(original: OriginalFile, entries: list[Entry]) -> bool:
    """Whether they only sum up logs that exist. Such a record is history, whatever its words."""
    logged = 0
    for entry in entries:
        if any(original.project.repo.is_file(path) for path in entry.named):
            logged += 1
    return logged >= max(_FEWEST_ENTRIES, len(entries) / 2)


def send_to_logs(plan: Plan, entries: list[Entry]) -> None:
    if not entries:
        return
    try:
        plan.summary = summary_settings(plan, entries)
    except DocCheckError as error:
        plan.remarks.append(f"The history does not go to logs, since {error}.")
        return
    for entry in entries:
        plan.send(entry.lines, LOGS)
    # A heading that only groups entries, such as a month, leaves with them.
    for section in reversed(plan.original.outline.sections):
        is_emptied = section.is_bare and section.children and plan.staying(section.span) == list(section.lines)
        if is_emptied and any(_is_log_title(each.title) for each in section.above):
            plan.send(section.lines, LOGS)


def _send_to_rule(plan: Plan, section: Segment) -> None:
    """Orders under a heading that names a folder load when the agent reads a file there."""
    original, lines = plan.original, section.span
    named = re.search(r"(?<![\w./-])\w[\w.-]*/[\w./-]*", section.title)
    folder = named and paths.join(original.owner, named[0])
    if not folder or folder == original.owner or folder not in original.project.repo.folders:
        return
    if plan.homes.keys() & lines or original.why_it_must_load(lines):
        return
    if original.size(lines) < _SMALLEST_MOVE or len(lines) > original.room - 5:
        return
    blocks = [block for block in original.document.top_blocks if block.line in lines]
    strongest = max(orders_in(blocks), default=None)
    # The agent may write its first file there before it has read one, so a prohibition cannot wait.
    if strongest and strongest[0] < Force.BAN and local_route(original) is Route.RULE:
        scope = (f"{paths.relative(folder, original.owner)}/**",)
        plan.send(lines, new_file(plan, Route.RULE, [slug(paths.name(folder)), "local"], len(lines), scope))


def _what_can_be_looked_up(plan: Plan) -> list[Segment]:
    """The outermost sections that can leave with all their subsections."""
    original, room = plan.original, _COMMANDS
    everyday = words.pattern("topics.everyday-command")
    knows_commands = len(everyday.findall(original.document.text)) > 1  # if not, the headings decide
    bound: set[Segment] = set()
    for section in original.outline.sections:
        if plan.homes.keys() & section.lines or plan.reasons.keys() & section.lines:  # it is part of a log or a rule
            bound.update([section, *section.above])
            continue
        reason = reason_to_stay(original, section)
        topics = set(topics_over(original, section))
        if knows_commands:
            is_everyday = len(everyday.findall(original.document.text_of(section.lines))) > 1
        else:
            is_everyday = "commands" in topics and not section.is_bare
        if is_everyday and topics and topics <= _ABOUT_WORK and original.size(section.lines) <= room:
            room -= original.size(section.lines)
            reason = reason or "everyday commands"
        if reason:
            plan.keep(section.lines, reason)
            bound.update([section, *section.above])
    leaving = []
    for section in original.outline.sections:
        if section not in bound and bound.issuperset(section.above):
            leaving.append(section)
    return leaving


def _send_to_notes(plan: Plan, sections: list[Segment]) -> None:
    original = plan.original
    subjects = defaultdict(list)
    for section in sections:
        subjects[_subject_of(original, section)].append(section)
    notes: dict[str, list[int]] = defaultdict(list)
    for subject, parts in subjects.items():
        is_crumb = sum(original.size(part.span) for part in parts) < _SMALLEST_MOVE
        for part in parts:
            if is_crumb:
                plan.keep(part.span, "too short to be worth moving")
            else:
                notes[_note_for(original, subject, part)] += part.span
    for name in _too_short_for_a_note(original, notes):
        lines = notes.pop(name)
        notes["reference"] += lines
    for name, lines in notes.items():
        note = new_file(plan, Route.NOTE, [name, slug(original.outline.section_at(min(lines)).title), "reference"])
        if note.path not in original.earlier.files:  # if it is, its pointer may have been reworded since
            note = note._replace(when=original.phrases.get(f"when-{name}", ""))
        plan.send(lines, note)


def _too_short_for_a_note(original: OriginalFile, notes: dict[str, list[int]]) -> list[str]:
    """The shortest, as far as they fit in one note. A longer one would be a mixed bag."""
    short, room = [], _SHARED_NOTE
    for name in sorted(notes, key=lambda name: original.size(notes[name])):
        size = original.size(notes[name])
        if name not in _OCCASIONS and size <= min(room, _SHARED_NOTE / 2):
            short.append(name)
            room -= size
    if len(short) < 2:
        return []
    return short


def _subject_of(original: OriginalFile, section: Segment) -> Segment:
    for each in original.outline.lineage(section):
        if not original.outline.is_broad(each):
            return each
    return section


def _note_for(original: OriginalFile, subject: Segment, section: Segment) -> str:
    """What leaves one subject goes to one note, but for what is needed on some occasion."""
    for topic in topics_over(original, section):
        if topic in _OCCASIONS:
            return topic
    if topic_of(subject.title) in ("architecture", "commands"):
        return topic_of(subject.title)
    return slug(subject.title)


def make_room(plan: Plan, route: Route) -> None:
    """The last step of every plan that we or an agent make."""
    original = plan.original
    plan.settle()
    size = root_size(plan)
    if size <= original.limit:
        return
    if plan.is_lean and (fault := refusal_of(original, route)):
        plan.remarks.append(f"The root stays over the limit, since the rest must stay in sight: {fault}.")
        return
    families: dict[str, dict[Segment, list[int]]] = defaultdict(dict)
    size += _LIST_LINES + 2 * (size // original.room)
    for section, lines in _overflow(plan, _movable(plan), size).items():
        families[_family(plan, section)][section] = lines
    for name, members in families.items():
        rest = set().union(*members.values())
        for section, lines in sorted(members.items(), key=lambda member: -len(member[1])):
            if len(rest) > original.room and len(lines) >= original.limit * _OWN_FILE_SHARE and section.title:
                rest.difference_update(lines)
                _fill(plan, route, slug(section.title), lines)
        _fill(plan, route, name, sorted(rest))
    plan.settle()


def _movable(plan: Plan) -> set[int]:
    original, title = plan.original, plan.original.outline.title
    bound = dict(original.pinned)
    for _, _, agent in original.readers:
        if agent and any(file.hops >= agent.max_hops for file in agent.everything.files):
            bound |= dict.fromkeys(original.imports, "its chain of imports may not reach from another file")
    movable = set()
    for piece in original.outline.pieces:
        if held := bound.keys() & piece:
            plan.keep(plan.staying(piece), bound[min(held)])
        elif not original.is_main and len(piece) > original.room:
            plan.keep(plan.staying(piece), "one block, which is too long for any file")
        elif not title or piece != title.pieces[0]:
            movable.update(plan.staying(piece))
    return movable


def _overflow(plan: Plan, movable: set[int], size: int) -> dict[Segment, list[int]]:
    """What leaves a root of this size, by subject. A plain split of a main file keeps little but the opening."""
    original, outline = plan.original, plan.original.outline
    room = original.limit - size + len(movable)
    keeps_little = original.is_main and not plan.is_lean
    if keeps_little:
        room = min(room, int(original.limit * _OPENING_SHARE))
    leaving: dict[Segment, list[int]] = defaultdict(list)
    for section in outline.sections:
        if section.level and section is not outline.title:
            break
        for piece in section.pieces:
            lines = sorted(movable.intersection(piece))
            movable.difference_update(piece)
            room -= len(lines)
            if room < 0:
                leaving[section] += lines
    for section in sorted(outline.subjects, key=lambda each: not _comes_first(plan, each)):
        lines = sorted(movable.intersection(section.span))
        if len(lines) <= room and (_comes_first(plan, section) or not keeps_little):
            room -= len(lines)
        else:
            leaving[section] += lines
    return leaving


def _comes_first(plan: Plan, section: Segment) -> bool:
    """For the room that is left. A few words on a log stay beside the line that says where its entries are."""
    if plan.is_lean and topic_of(section.title) in ("overview", "commands"):
        return True
    return bool(words.pattern("topics.read-first").search(section.title)) or LOGS in map(plan.homes.get, section.span)


def _family(plan: Plan, section: Segment) -> str:
    """The name of the file that takes it."""
    topic = topic_of(section.title)
    if not plan.original.is_main:
        return ""
    if plan.is_lean or topic in ("rules", "practice", "releasing"):
        return "conventions"
    if topic == "todos":
        return "todos"
    if not topic and any(force >= Force.ADVICE for force, _ in orders_in(section.blocks)):
        return "conventions"
    return "project-context"


def _fill(plan: Plan, route: Route, name: str, lines: list[int]) -> None:
    """Files in a row, which part no section that fits in one. After the first, each is named for what opens it."""
    original, outline = plan.original, plan.original.outline
    groups: list[list[int]] = []
    for line in lines:
        section, needed = outline.section_at(line), 0
        for whole in outline.piece_at(line), section.lines, section.span:
            if whole.start == line and (len(whole) <= original.room or not needed):
                needed = len(whole)
        is_full = groups and needed and len(groups[-1]) + needed > original.room
        if not groups or (is_full and len(groups[-1]) > 2):  # two lines are only a heading
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        own = slug(outline.section_at(group[0]).title)
        stems = [own, name, "part"]
        if group is groups[0]:
            stems.insert(0, name)
        plan.send(group, new_file(plan, route, stems, len(group), original.scope))
