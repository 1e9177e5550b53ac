"""From what each part of the text is for, to a plan."""

from collections import Counter
from collections.abc import Collection, Iterable

from doc_check.config.model import SummarySettings
from doc_check.core import paths
from doc_check.edit.lines import runs
from doc_check.edit.names import slug
from doc_check.summary.digest import Digest
from split_claude_md import index
from split_claude_md.destinations import Namer, existing_lines, obstacle, summary_settings
from split_claude_md.frame import Frame
from split_claude_md.lean.notes import by_subject, size_of
from split_claude_md.lean.root import root_order, with_overflow
from split_claude_md.lean.scopes import Reach, ReachFinder
from split_claude_md.lean.sorting import SMALLEST_MOVE, Use, sort
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.phrases import is_understood
from split_claude_md.plan import Destination, Plan, Route, Stretch

# In bytes.
SMALLEST_SAVING = 400  # the root's new heading, lead-in and first pointer take about 300
SMALLEST_SCOPED = 400  # less is not worth a file and a pointer
SMALLEST_LOG = 400  # less is not worth a log, a summary and their settings, and goes to a note
_ROOT, _LOGS = "", "\0"  # homes that are no file of the plan


class LeanPlanner:
    def __init__(self, original: OriginalFile, frame: Frame, overflow: Route) -> None:
        self._original = original
        self._outline = original.outline
        self._frame = frame
        self._overflow = overflow
        self._notes = Namer(original, Route.NOTE)
        self._rules = Namer(original, Route.RULE)
        self.remarks: list[str] = []  # on the last plan

    def plan(self, also_kept: Collection[int]) -> Plan:
        """`also_kept` are lines that proved unable to leave the root."""
        original = self._original
        imports = (
            original.document.line_at(each.word.start) for each in original.project.loader.imports(original.document)
        )
        bound = {*also_kept, *self._outline.fixed, *index.earlier_lines(original), *imports}
        self._found = sort(original, bound)
        self._homes: dict[Part, str] = {}  # of the leaves that leave
        self._files: dict[str, Destination] = {}
        self._taken: set[str] = set()
        self.remarks = []
        if not is_understood(original.document):
            self.remarks.append("Orders are known in English, Korean, Japanese and Chinese only, so all prose stays.")
        self._place_local_sections()
        summary = self._place_history()
        self._place_notes()
        if self._saving() < SMALLEST_SAVING:
            self._homes, self._files, self._found.repeated, summary = {}, {}, {}, None
        plan = self._as_plan(summary)
        return with_overflow(original, self._frame, plan, self._overflow, bound, self._taken)

    def _saving(self) -> int:
        return size_of(self._original, list(self._homes)) - self._repeated_size(self._homes)

    def _repeated_size(self, leaves: Iterable[Part]) -> int:
        lines = [line for leaf in leaves for line in self._found.repeated.get(leaf, ())]
        return sum(self._original.size(range(line, line + 1)) for line in lines)

    def _place_local_sections(self) -> None:
        original = self._original
        if not original.is_main or not original.loaded_by_claude:
            return
        areas: dict[str, list[tuple[Part, Reach]]] = {}
        for section, reach in ReachFinder(original, self._found).local_sections(self._outline.top):
            areas.setdefault(reach.folder or reach.name, []).append((section, reach))
        for sections in areas.values():
            leaves = [leaf for section, _ in sections for leaf in section.leaves()]
            leaves = [leaf for leaf in leaves if self._found.uses[leaf] not in (Use.BOUND, Use.HISTORY)]
            globs = tuple(dict.fromkeys(glob for _, reach in sections for glob in reach.globs))
            self._place_area(sections[0][0], sections[0][1]._replace(globs=globs), leaves)

    def _place_area(self, section: Part, reach: Reach, leaves: list[Part]) -> None:
        """The detail goes along with the orders if there is room. A prohibition is repeated in the root."""
        found = self._found
        orders = [leaf for leaf in leaves if not found.uses[leaf].leaves or leaf in found.repeated]
        # With no orders, it is reference that a pointer serves as well, unless its heading names the place.
        if size_of(self._original, orders) < SMALLEST_MOVE and not reach.is_in_heading:
            return
        for candidates in leaves, orders:
            bans = {leaf: found.lines_of_bans(leaf) for leaf in candidates}
            kept = [leaf for leaf in candidates if found.is_all_of(leaf, bans[leaf])]
            if size_of(self._original, candidates) - size_of(self._original, kept) < SMALLEST_SCOPED:
                return
            lines = self._frame.size(runs(sorted(line for leaf in candidates for line in leaf.lines)))
            if file := self._local_file(section, reach, lines + self._heads_and_scope(section, reach)):
                self._files[file.path] = file
                for leaf in candidates:
                    self._homes[leaf], found.uses[leaf] = file.path, Use.LOCAL
                    found.repeated[leaf] = bans[leaf]
                return

    @staticmethod
    def _heads_and_scope(section: Part, reach: Reach) -> int:
        """Lines that a scoped file needs beyond its text."""
        return len(reach.globs) + len(["---", "paths:", "---", ""]) + len(section.head)

    def _local_file(self, section: Part, reach: Reach, lines: int) -> Destination | None:
        """A rule file where Claude Code alone reads it and git keeps it, or else the folder's own file."""
        original = self._original
        if lines >= original.limit:
            return None
        if self._rules.is_usable and not original.refusal_of(Route.RULE):
            scope = tuple(_as_glob(glob, original.owner) for glob in reach.globs)
            path = self._rules.name([reach.name, slug(section.title), slug(reach.folder)], lines, self._taken, scope)
            return Destination(Route.RULE, path, [], scope)
        if not reach.folder or "/." in f"/{reach.folder}":
            return None
        path = paths.child(reach.folder, "AGENTS.md" if original.shared_as else "CLAUDE.md")
        if obstacle(original, Route.FOLDER, path) or existing_lines(original, path) + lines >= original.limit:
            return None
        return Destination(Route.FOLDER, path, []) if _would_load_alone(original, path) else None

    def _place_history(self) -> SummarySettings | None:
        original = self._original
        leaves = [leaf for leaf, use in self._found.uses.items() if use is Use.HISTORY]
        if not leaves or (size_of(original, leaves) < SMALLEST_LOG and not original.project.config.summary):
            return None
        digest = Digest(original.project, original.document)
        entries = digest.entries(
            range(min(leaf.lines.start for leaf in leaves), max(leaf.lines.stop for leaf in leaves))
        )
        settings = summary_settings(original, entries, is_lean=True)
        if isinstance(settings, str):
            self.remarks.append(f"The history goes to a note and not to logs, since {settings}.")
            return None
        self._homes |= dict.fromkeys(leaves, _LOGS)
        return settings

    def _place_notes(self) -> None:
        found = self._found
        leaves = []
        for part in self._outline.top_parts():
            held = [leaf for leaf in part.leaves() if found.uses[leaf].leaves and leaf not in self._homes]
            is_cut = any(not found.uses[leaf].leaves and leaf not in self._homes for leaf in part.leaves())
            if is_cut and size_of(self._original, held) - self._repeated_size(held) < SMALLEST_MOVE:
                found.keep(held)
            else:
                leaves += held
        for subject, held in by_subject(self._original, found, leaves).items():
            own = slug(self._outline.title_at(held[0].lines.start))
            path = self._notes.name([subject.stem, f"{subject.stem}-notes", own], 0, self._taken)
            self._files[path] = Destination(Route.NOTE, path, [], when=subject.when)
            self._homes |= dict.fromkeys(held, path)
        if leaves and self._notes.note:
            self.remarks.append(self._notes.note)

    def _as_plan(self, summary: SummarySettings | None) -> Plan:
        lines: dict[str, list[int]] = {_ROOT: [], _LOGS: []}
        self._distribute(self._outline.top, lines)
        repeated = sorted(line for leaf in self._homes for line in self._found.repeated.get(leaf, ()))
        repeats = [
            each._replace(reason="an order in text that leaves", is_repeat=True) for each in self._stretches(repeated)
        ]
        root = root_order(self._original, self._found, [*self._stretches(lines[_ROOT]), *repeats])
        files = [file._replace(stretches=self._stretches(lines[path])) for path, file in self._files.items()]
        history = [
            Stretch(run, self._outline.title_at(run.start), Use.HISTORY.value) for run in runs(sorted(lines[_LOGS]))
        ]
        return Plan(root, files, history, summary, [], is_lean=True)

    def _distribute(self, part: Part, lines: dict[str, list[int]]) -> Counter[str]:
        """Give each line its home, and return how many went to each. A heading lives where most of its text does."""
        homes: Counter[str] = Counter()
        for child in part.children:
            homes += self._distribute(child, lines)
        own = range(part.lines.start, part.children[0].lines.start if part.children else part.lines.stop)
        is_kept = part is self._outline.title or (part in self._found.ordering_leads and not self._is_local(part))
        if is_kept or (part.level and homes[_ROOT] and self._found.holds_rules(part)):
            home = _ROOT
        elif homes:
            home = homes.most_common(1)[0][0]
        else:
            home = self._homes.get(part, _ROOT) if not part.level else self._home_beside(part)
        lines.setdefault(home, []).extend(own)
        return homes + Counter({home: len(own)})

    def _is_local(self, part: Part) -> bool:
        return any(self._found.uses[leaf] is Use.LOCAL for leaf in part.leaves())

    def _home_beside(self, heading: Part) -> str:
        """A heading with no text of its own goes with the text after it, unless it is an order itself."""
        if self._found.holds_rules(heading):
            return _ROOT
        later = (leaf for leaf in self._found.uses if leaf.lines.start > heading.lines.start)
        following = min(later, key=lambda leaf: leaf.lines.start, default=None)
        return self._homes.get(following, _ROOT) if following else _ROOT

    def _stretches(self, lines: list[int]) -> list[Stretch]:
        """Cut at every heading, so that each has one title and its main reason."""
        stretches = []
        for run in runs(sorted(lines)):
            starts = [line for line in run[1:] if self._starts_section(line)]
            for start, stop in zip([run.start, *starts], [*starts, run.stop], strict=True):
                uses = Counter(self._found.uses.get(self._outline.leaf_at(line)) for line in range(start, stop))
                reason = next((use.value for use, _ in uses.most_common() if use), "")
                stretches.append(Stretch(range(start, stop), self._outline.title_at(start), reason))
        return stretches

    def _starts_section(self, line: int) -> bool:
        node = self._outline.leaf_at(line)
        return bool(node.level) and node.lines.start == line


def _as_glob(path: str, owner: str) -> str:
    """A rule's globs start at the folder that holds its `.claude`."""
    return path if path.startswith("**") else paths.relative(path, owner)


def _would_load_alone(original: OriginalFile, path: str) -> bool:
    """Whether Claude Code would load the folder's file, and would not gain or lose another one for it."""
    repo, folder = original.project.repo, paths.parent(path)
    if repo.is_file(path):
        return path in original.project.loader.everything.seen
    return not any(repo.has_entry(paths.child(folder, name)) for name in ("CLAUDE.md", "AGENTS.md"))
