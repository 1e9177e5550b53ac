"""What the names that people give to folders and files say about them."""

import re

from doc_check.kinds.model import RecordKind

# These are compiled on first use, by `re`'s own cache: the hook imports this module on every edit.
_DAY = r"(?<!\d)(?:\d{4}[_.-]\d\d[_.-]\d\d|20\d\d[01]\d[0-3]\d)(?!\d)"
_LOG = r"""(?ix)(?:^|/)
    (?:session-summary | change-?log(?:[._-][^/]*)? | [^/]*[._-]changelog | changes | history | release[_-]notes)\.md\Z
"""
_DATED = rf"""(?ix)(?:^|/)(?:
      (?:sessions? | session[_-](?:logs?|notes) | changelogs? | changelog\.d | \.changeset | logs
        | adrs? | decisions | rfcs? | post-?mortems? | retros | retrospectives?)/
    | (?:adr|rfc)[_-]?\d | specs/\d+- | releases/.*\d | v\d+\.\d[^/]*\Z | [^/]*{_DAY}
)"""
_SHELVED = r"""(?ix)(?:^|/)(?:
      [._]*(?:archive[ds]? | backups? | snapshots? | hand-?(?:offs?|overs?) | completed | done | closed | finished
        | old | deprecated | obsolete | superseded | history | historical | research)/
    | [^/]*[._-](?:archived? | backups? | bak | old)/
    | (?:archived? | backups?)[._-]\d[^/]*/
    | [^/]*(?:[._-]hand-?off | hand-?off[._-](?!md\Z|current|latest|template))[^/]*\Z
    | [^/]*(?:\.backup | [._-](?:archived | bak | old))\.md\Z
    # A guide to an upgrade names what is gone. One to the migrations of a database does not.
    | [^/]*(?:(?<=[_-])(?<!db[_-])(?<!database[_-])(?<!schema[_-])migration(?!s) | migrating | upgrading)
    | (?:migration|upgrade)(?:[_-](?:guide|notes))?(?:\.md|/)
)"""
# Stricter than the above, since it overrules a name such as CLAUDE.md: `backup/` may well hold the code for backups.
_STORED_COPY = rf"""(?ix)(?:^|/)(?:
      [._]*(?:archive[ds]? | backups) | [._]+(?:backup | snapshots? | old)
    | [^/]*[._-](?:archived | bak | old) | \.[^/]*[._-]backups?
    | [^/]*(?:archive | backup | snapshot)s?[._/-]?v?\d[^/]*
    | {_DAY}[\d_.T-]*
)/"""
_SOURCE_FOLDER = r"(?:^|/)(?:src|lib|pkg|internal|cmd|apps?|packages|crates|modules|services|components|features)/"
_TEST_DATA = r"(?i)(?:^|/)(?:_*fixtures?_*|testdata)/"
_BELOW_TESTS = r"(?:^|/)_*tests?_*/."
_TEMPLATE = r"(?i)(?:^|/)(?:templates?|evals?|skills/.*/examples?)/|template[^/]*\Z"
_REUSABLE = r"(?:^|/)(?:skills|agents|commands|prompts|references?)/"


def record(path: str) -> RecordKind | None:
    """How the names say that the file is about the past, if they do."""
    for pattern, found in (_LOG, RecordKind.LOG), (_DATED, RecordKind.DATED), (_SHELVED, RecordKind.SHELVED):
        if path and re.search(pattern, path):
            return found
    return RecordKind.SHELVED if is_stored_copy(path) else None


def is_stored_copy(folders: str) -> bool:
    """Whether one of the folders, each of which ends with `/`, holds an earlier state of the project."""
    if not folders or not (match := re.search(_STORED_COPY, folders)):
        return False
    is_module = match[0].strip("/").isalpha() and re.search(_SOURCE_FOLDER, folders[: match.start() + 1])
    return not is_module


def is_test_data(path: str) -> bool:
    return bool(path and re.search(_TEST_DATA, path))


def may_be_sample(folder: str) -> bool:
    """Whether the folder lies where a project keeps other projects: among its templates, or below its tests."""
    return bool(folder) and (is_template(f"{folder}/") or is_among_tests(folder))


def is_among_tests(folder: str) -> bool:
    return is_test_data(f"{folder}/") or re.search(_BELOW_TESTS, folder) is not None


def is_template(path: str) -> bool:
    return bool(path and re.search(_TEMPLATE, path)) or is_test_data(path)


def is_reusable(path: str) -> bool:
    return bool(path and re.search(_REUSABLE, path))
