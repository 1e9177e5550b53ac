"""Names that mean something in any project, so that their absence from this one proves nothing."""

import re

from doc_check.core import paths, words

_GENERATED_FOLDER = re.compile(
    r"(?:^|/)(?:node_modules|\.git|\.?venv|dist|build|out|target|coverage|htmlcov|\.?te?mp|logs|\.?cache|__pycache__"
    r"|vendor|\.next|agent-memory(?:-local)?|\.?worktrees|_?_?generated_?_?)(?:/|$)"
)
_TOOL_FILE = re.compile(
    r"""(?:^|/)(?:
        (?:CLAUDE|AGENTS?|GEMINI|MEMORY|SKILL|README|CHANGELOG)\.md | [^/]*\.local(?:\.\w+)? | \.env[^/]*
      | (?:settings|config|package|package-lock|tsconfig|plugin|hooks|manifest|\.?mcp)\.(?:json|ya?ml|toml)
      | \.(?:claude|cursor|codex|gemini|kiro|agents|github|vscode|windsurf)
        (?:/(?:commands|agents|skills|rules|hooks|instructions|prompts|plans|plugins|projects|specs|steering|workflows|copilot-instructions\.md))?
      | (?:\.\w+-|\.github/)plugin/marketplace\.json
      | \.(?:cursor|windsurf|cline)rules
      | (?i:pull_request_template\.md)
    )/?$""",
    re.X,
)
# The folders of a skill that Anthropic's guide proposes, and their usual variants.
_SKILL_PART = re.compile(r"(?:\./)?(?:references?|scripts|assets|examples|resources|templates|rules|workflows)/")
_BLANK = re.compile(r"[*<>{}$…]|\[\w+-|\.\.\.|YYYY|X\.Y|(?i:xxx)|(?:^|[/_-])(?:N+|X+|ID|NAME|DATE)[/._-]|(?:^|/)path/")
_ROUTES_FOLDER = re.compile(r"(?:^|/)(?:app|pages|routes|api)/")
_SAMPLE = re.compile(r"(?i)(?<![a-z])(?:examples?|samples?|demos?)(?![a-z])")
_TEST = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*(?:[._-](?:test|spec)|Tests?)\.\w+)\Z")
_IN_ANY_PROJECT = re.compile(r"(?:setup|main|index|conftest|manage|__init__|build)\.\w+")
_HOME_FOLDER = re.compile(r"/(?:Users|home|root|[A-Za-z]:)/")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


def is_generated(path: str) -> bool:
    return _GENERATED_FOLDER.search(path) is not None


def is_tool_file(path: str) -> bool:
    """A file that agents or package managers look for everywhere, which documents name as a kind."""
    return _TOOL_FILE.search(path) is not None


def is_in_any_project(name: str) -> bool:
    return _IN_ANY_PROJECT.fullmatch(name) is not None


def is_pattern(path: str) -> bool:
    """Whether the path has a part to fill in."""
    # Web frameworks name real files and folders like `[id]`.
    return bool(_BLANK.search(path) or ("[" in path and not _ROUTES_FOLDER.search(path)))


def is_placeholder(path: str) -> bool:
    """Whether the path is a pattern, or has a name that people use for any name."""
    stem = paths.bare_name(path.rstrip("/"))
    spaced = _CAMEL_CASE.sub("-", path.removesuffix(".example"))
    return (
        is_pattern(path)
        or stem in ("file", "name", "slug", "topic", "X", "x")
        or bool(words.pattern("references.placeholder").search(spaced))
    )


def is_sample(path: str) -> bool:
    """Whether a name in the path says that the file only shows how things are done."""
    return _SAMPLE.search(path) is not None


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def is_in_a_home_folder(path: str) -> bool:
    return _HOME_FOLDER.match(path) is not None


def is_part_of_a_skill(written: str) -> bool:
    return _SKILL_PART.match(written) is not None
