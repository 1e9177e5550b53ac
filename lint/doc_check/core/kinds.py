"""What a path tells of its file. The hook asks on every edit, so this imports nothing of ours."""

import re
from enum import StrEnum
from functools import cache
from itertools import takewhile
from typing import NamedTuple


class FileRole(StrEnum):
    INSTRUCTIONS = "instructions"  # CLAUDE.md, AGENTS.md and their kin
    RULE = "rule"
    SKILL = "skill"
    COMMAND = "command"
    SUBAGENT = "subagent"
    OUTPUT_STYLE = "output style"
    MEMORY_INDEX = "memory index"
    SKILL_PAGE = "skill page"  # in a skill's folder, and read only when the skill says so
    NOTE = "note"  # any other Markdown in an agent's folder
    OTHER = "other"


class RecordKind(StrEnum):
    LOG = "log"  # a changelog or a summary of sessions, which nothing makes current
    DATED = "dated"  # a decision, a session or a report of one day: current if the agent loads it
    SHELVED = "shelved"  # an archive, a backup or finished work: current if the agent loads it or is sent to it


class FileKind(NamedTuple):
    role: FileRole
    agent: str = ""  # the only agent that reads it, such as "claude" or "cursor"; empty when several do, or none
    is_checked: bool = True  # by a plain `doc-check`, with no configuration
    record: RecordKind | None = None  # the way in which it is about the past
    is_template: bool = False  # its paths hold where it is copied to
    is_reusable: bool = False  # often written for any project, or copied from another, as skills and commands are

    @property
    def is_history(self) -> bool:
        return self.record is not None

    @property
    def is_current(self) -> bool:
        """Whether it speaks of this project as it is now."""
        return not self.record and not self.is_template

    @property
    def is_entry_point(self) -> bool:
        """Whether an agent loads or lists it with no link to it."""
        return self.role not in (FileRole.SKILL_PAGE, FileRole.NOTE, FileRole.OTHER)


# The auto-memory lies outside the project. When a run asks for it, its files have project paths in this folder.
MEMORY_MOUNT = "~memory"
AGENT_FOLDERS = frozenset({".claude", ".agents", ".codex", ".cursor", ".gemini", ".github", "memory-bank"})
_SKILLS = r"\.(?:agents|codex|cursor|gemini|github)/skills/"
_MEMORY = rf"(?:\.claude/agent-memory(?:-local)?/[^/]+|^{MEMORY_MOUNT})/"
# Among a manual's pages or the code, MEMORY.md is a page about memory.
_PAGES = r"(?<!\.claude/)(?:docs?|src|lib)/(?:(?!\.|[^/]*(?i:memor))[^/]+/)*"

# The first row that matches decides. Its pattern is how the path ends, and `own` is the part that is freely named.
# Before that stands plain text which each such path holds, so that few patterns are ever compiled or tried.
_TABLE = (
    (".claude/rules/", r"\.claude/rules/.*\.(?:md|mdc|markdown|mdx|txt)", FileKind(FileRole.RULE, "claude")),
    (".claude/commands/", r"\.claude/commands/.*\.md", FileKind(FileRole.COMMAND, "claude")),
    (".claude/agents/", r"\.claude/agents/.*\.md", FileKind(FileRole.SUBAGENT, "claude")),
    (".claude/output-styles/", r"\.claude/output-styles/.*\.md", FileKind(FileRole.OUTPUT_STYLE, "claude")),
    (".claude/skills/", r"\.claude/skills/[^/]+/SKILL\.md", FileKind(FileRole.SKILL, "claude")),
    (".claude/skills/", r"\.claude/skills/[^/]+/(?P<own>.*\.md)", FileKind(FileRole.SKILL_PAGE, "claude")),
    ("/skills/", _SKILLS + r".+/SKILL\.md", FileKind(FileRole.SKILL)),
    ("/skills/", _SKILLS + r"[^/]+/(?P<own>.*\.md)", FileKind(FileRole.SKILL_PAGE)),
    ("CLAUDE.", r"CLAUDE(?:\.local)?\.md|^CLAUDE\.(?i:md)", FileKind(FileRole.INSTRUCTIONS, "claude")),
    ("laude.md", r"(?:^|\.claude/)[Cc]laude\.md", FileKind(FileRole.INSTRUCTIONS, "claude")),
    ("AGENTS.", r"AGENTS\.md", FileKind(FileRole.INSTRUCTIONS)),
    ("AGENTS.", r"AGENTS\.override\.md", FileKind(FileRole.INSTRUCTIONS, "codex")),
    ("GEMINI.", r"GEMINI\.md", FileKind(FileRole.INSTRUCTIONS, "gemini")),
    (".cursor", r"\.cursorrules", FileKind(FileRole.INSTRUCTIONS, "cursor")),
    (".cursor", r"\.cursor/rules/.*\.mdc?", FileKind(FileRole.RULE, "cursor")),
    (".cursor", r"\.cursor/commands/.*\.md", FileKind(FileRole.COMMAND, "cursor")),
    (".github/", r"\.github/copilot-instructions\.md", FileKind(FileRole.INSTRUCTIONS, "copilot")),
    (".github/", r"\.github/instructions/.*\.instructions\.md", FileKind(FileRole.RULE, "copilot")),
    (".github/", r"\.github/prompts/.*\.md", FileKind(FileRole.COMMAND, "copilot")),
    (".github/", r"\.github/agents/.*\.md", FileKind(FileRole.SUBAGENT, "copilot")),
    ("rules", r"\.windsurfrules|\.clinerules", FileKind(FileRole.INSTRUCTIONS, is_checked=False)),
    ("MEMORY.md", rf"(?P<own>{_PAGES}MEMORY\.md)", FileKind(FileRole.OTHER, is_checked=False)),
    ("MEMORY.md", rf"(?:{_MEMORY})?MEMORY\.md", FileKind(FileRole.MEMORY_INDEX, "claude")),
    ("memory", _MEMORY + r"(?P<own>.*\.md)", FileKind(FileRole.NOTE, "claude")),
    (".claude/", r"\.claude/(?P<own>.*\.md)", FileKind(FileRole.NOTE, "claude")),
    ("memory-bank/", r"memory-bank/(?P<own>.*\.md)", FileKind(FileRole.NOTE)),
    ("agent-notes/", r"agent-notes/(?P<own>.*\.md)", FileKind(FileRole.NOTE)),
    # Only a plug-in's manifest shows that an agent reads these, and a path does not tell of that.
    ("SKILL.md", r"(?:skills/)?[^/]+/SKILL\.md|^SKILL\.md", FileKind(FileRole.SKILL, is_checked=False)),
)
_ENDINGS = (".md", ".mdc", ".markdown", ".mdx", ".txt", "rules")  # of all the rows
_ANY_OTHER = FileKind(FileRole.OTHER, is_checked=False)
_FOR_ANY_PROJECT = (FileRole.SKILL, FileRole.SKILL_PAGE, FileRole.COMMAND, FileRole.SUBAGENT)

# The names that people give to files, and then to folders. All are tried in lower case.
_DAY = r"(?<!\d)(?:\d{4}[_.-]\d\d[_.-]\d\d|20\d\d[01]\d[0-3]\d)(?!\d)"
_LOG = r"(?:session[_-]summary|change-?log(?:[._-].*)?|.*[._-]changelog|changes|history|release(?:s|[_-]notes))\.md\Z"
_NUMBERED = r"/(?:(?:adr|rfc)[_-]?\d|specs/\d+-|releases/.*\d|v\d+\.\d[^/]*\Z)"
# A guide to an upgrade names what is gone. One to the migrations of a database does not.
_SHELVED = r"""(?x)[._-]hand-?off | hand-?off[._-](?!md\Z|current|latest|template) | \.backup\.md\Z
    | [._-](?:archived|bak|old)\.md\Z | (?<!db)(?<!database)(?<!schema)[_-]migration(?!s) | migrating | upgrading
    | ^(?:migration|upgrade)(?:[_-](?:guide|notes))?\.md"""
_DATED_FOLDER = r"""(?x)/(?:sessions? | session[_-](?:logs?|notes) | changelogs? | changelog\.d | \.changeset | logs
    | adrs? | decisions | rfcs? | post-?mortems? | retros | retrospectives?)/"""
_SHELVED_FOLDER = r"""(?x)/[._]*(?:archive[ds]? | backups? | snapshots? | hand-?(?:offs?|overs?) | completed | done
    | closed | finished | old | deprecated | obsolete | superseded | history | historical | research | migration
    | upgrade | [^/]*[._-](?:archived?|backups?|bak|old))/"""
# Stricter than the above, since it overrules a name such as CLAUDE.md. Within `src/`, `archive/` is a module.
_STORED_COPY = rf"""(?x)(?:
      ^(?:/(?!(?:src|lib|pkg|internal|cmd|apps?|packages|crates|modules|services|components|features)/)[^/]+)*
        /(?:archive[ds]? | backups)
    | /[._]+(?:archive[ds]? | backups? | snapshots? | old) | [._-](?:archived|bak|old) | /\.[^/]*[._-]backups?
    | (?:archive|backup|snapshot)s?[._/-]?v?\d[^/]* | /{_DAY}[\d_.t-]*)/"""
# A skill may be named `archive`, after what it does, but not `archived`.
_RETIRED = r"""(?x)/(?:skills|agents|commands)(?:/[._]*(?:archived | disabled | deprecated | retired)
    | /[._]+(?:archive|old) | [._-](?:off | disabled | archived? | backups? | old))/"""
_TEMPLATES = r"/(?:templates?|evals?|skills/.*/examples?)/"
_REUSABLE = r"/(?:skills|agents|commands|prompts|references?)/"
_TEST_DATA = r"/(?:_*fixtures?_*|testdata)/"


@cache
def classify(path: str) -> FileKind:
    """What the path alone tells. `Project.kind` adds the configuration, the file's text and what leads to it."""
    kind, above, own = _look_up(path)
    if is_under(_RETIRED, path):
        return kind._replace(record=RecordKind.SHELVED, is_reusable=True)
    record = _record(own)
    # A skill's page or a memory that is named after handoffs or upgrades teaches how to do them.
    is_lesson = kind.role is FileRole.SKILL_PAGE or is_claude_memory(path)
    if record is RecordKind.SHELVED and is_lesson and not is_under(_STORED_COPY, own):
        record = None
    # The folders above an agent's file are those of the code, where `session` or `templates` is one more module.
    if not record and is_under(_STORED_COPY, above):
        record = RecordKind.SHELVED
    is_template = is_under(_TEST_DATA, above + own) or "template" in own.rpartition("/")[2].lower()
    if kind.role is not FileRole.INSTRUCTIONS:
        is_template |= is_under(_TEMPLATES, above + own)
    if kind.role is FileRole.SKILL_PAGE:
        is_template |= is_under("/examples?/", own)
    is_reusable = kind.role in _FOR_ANY_PROJECT or is_under(_REUSABLE, own)
    return FileKind(kind.role, kind.agent, kind.is_checked, record, is_template, is_reusable)


def is_agent_file(path: str) -> bool:
    """`classify(path).is_checked`, at a cost that suits asking it of every file of a large project."""
    return path.lower().endswith(_ENDINGS) and _look_up(path)[0].is_checked


def is_mounted(path: str) -> bool:
    """Whether the path lies in the auto-memory, of which nothing may go into a baseline or an export."""
    return path.partition("/")[0] == MEMORY_MOUNT


def is_claude_memory(path: str) -> bool:
    """Whether the file lies in a memory folder of Claude Code's own: a subagent's, or the auto-memory."""
    return "memory" in path and re.search(rf"(?<![^/]){_MEMORY}", path) is not None


def skill_folder(path: str) -> str | None:
    """The folder of the skill that the file belongs to, as far as its path tells."""
    if classify(path).role is FileRole.SKILL:
        return path.rpartition("/")[0]
    match = re.match(r"(?s)(?:.*?/)?skills/[^/]+(?=/)", path)
    return match and match[0]


def owner_of(path: str) -> str:
    """The folder that the file gives instructions for, with its slash: the one that holds it, or its `.claude`."""
    folders = takewhile(lambda name: name not in AGENT_FOLDERS, path.split("/")[:-1])
    return "/".join([*folders, ""])


def is_under(pattern: str, path: str) -> bool:
    """Whether the folders over the file match. The pattern sees them in lower case, each between slashes."""
    return _matches(pattern, path.rpartition("/")[0])


@cache
def _matches(pattern: str, folder: str) -> bool:
    return bool(folder) and re.search(pattern, f"/{folder.lower()}/") is not None


@cache
def _look_up(path: str) -> tuple[FileKind, str, str]:
    """The kind in the table, the folders above the part that its row matched, and the freely named part."""
    for mark, pattern, kind in _TABLE:
        match = mark in path and re.search(rf"(?s)(?<![^/])(?:{pattern})\Z", path)
        if match:
            return kind, path[: match.start()], match.groupdict().get("own", "")
    return _ANY_OTHER, "", path


def _record(path: str) -> RecordKind | None:
    name = path.rpartition("/")[2].lower()
    if re.match(_LOG, name):
        return RecordKind.LOG
    if is_under(_DATED_FOLDER, path) or re.search(_NUMBERED, f"/{path.lower()}"):
        return RecordKind.DATED
    if is_under(_SHELVED_FOLDER, path) or is_under(_STORED_COPY, path) or re.search(_SHELVED, name):
        return RecordKind.SHELVED
    if re.search(_DAY, path):
        return RecordKind.DATED
    return None
