"""The tests behind the tables in reasons.py. `--explain` prints each one's name and docstring."""

import re
from collections import Counter

from doc_check.core import paths
from doc_check.kinds import FileRole, RecordKind, classify, is_claude_memory, skill_folder
from doc_check.markdown.ranges import is_within, leaked_samples
from doc_check.prose.sentences import REACH
from doc_check.refs.extract.shapes import has_file_name, is_source
from doc_check.refs.judge import conventions
from doc_check.refs.judge.suspects import Suspect
from doc_check.refs.model import DECLARED, LINKS

# "We moved `a` to `b`" may wrap, so `b` can stand on the line before or after.
_SUCCESSOR_LINES = 1
# A folder that is given up goes at once. A queue of specs or plans is taken from again and again, until it is empty.
_FEWEST_TAKINGS = 3
_MOST_LAST_FILES = 5
_ANY_LINK = re.compile(r"[*<>{}$…|^]|\.\.\.|path/to/|YYYY|^\[|^[^./\\]*$")
_PRODUCT_NAME = re.compile(r"[A-Za-z][a-z]*\.(?:md|js|sh|rs)")  # Node.js, Backlog.md
_NOTE_NAME = re.compile(r"\w[\w ./'()&-]*")
_COMPONENT = re.compile(r"<[A-Z][a-z]\w*[\s>]")


# Where the reference stands


def is_an_import(suspect: Suspect) -> bool:
    """It is an import, which `broken-import` judges."""
    return suspect.reference.kind == "at" and suspect.setting.inquiry.loads_imports(suspect.reference.source.path)


def outside_the_project(suspect: Suspect) -> bool:
    """It starts or ends outside the project or in a submodule, or it is in a tree that fits no folder."""
    if "\\" in suspect.reference.path and suspect.readings:
        return paths.join(suspect.readings[0].base, suspect.reference.path.replace("\\", "/")) is None
    return not suspect.readings or any(suspect.repo.is_foreign(path) for _, path in suspect.readings)


def wording_of_a_record(suspect: Suspect) -> bool:
    """The file is history, where only links and `registered` names must resolve."""
    return suspect.setting.kind.is_history and suspect.reference.kind not in LINKS and not suspect.is_registered


def in_a_template(suspect: Suspect) -> bool:
    """The file is a template or test data, whose paths hold where it is copied to."""
    return suspect.setting.kind.is_template and _never_existed(suspect)


def note_on_a_past_task(suspect: Suspect) -> bool:
    """The file plans or reports one piece of work, and has not changed for a month. It tells how things stood."""
    setting = suspect.setting
    return (
        conventions.is_about_one_task(setting.document.path) and setting.is_dormant_note and not suspect.is_registered
    )


def note_yet_to_write(suspect: Suspect) -> bool:
    """In Claude Code's own memory, a wiki link may name a note that is not written yet."""
    reference = suspect.reference
    return reference.kind == "wiki" and is_claude_memory(reference.source.path)


def sample_markup(suspect: Suspect) -> bool:
    """It is in a sample whose fence closed early, a component's tags or a quotation, or only looks like a link."""
    reference, block = suspect.reference, suspect.reference.block
    if not block or not _never_existed(suspect):
        return False
    if is_within(leaked_samples(suspect.setting.document), reference.start):
        return True
    if reference.is_html:
        return (
            _COMPONENT.search(reference.source.text, max(block.start, reference.start - REACH), reference.start)
            is not None
        )
    if not reference.label or reference.kind == "image":
        return False
    if suspect.setting.kind.is_reusable and suspect.around.is_quoted:
        return True
    before = reference.source.text[max(0, reference.label.start - 2) : reference.label.start - 1]
    is_subscript = re.fullmatch(r"[A-Za-z0-9_\])]", before) and re.fullmatch(r"[\w'\"]+", reference.label.text)
    return bool(is_subscript) and (block.kind == "html" or not paths.is_markdown(reference.path))


# What the name is


def short_for_a_live_file(suspect: Suspect) -> bool:
    """A file that exists has this name, or a path that ends with it."""
    return bool(suspect.targets)


def kind_of_file(suspect: Suspect) -> bool:
    """It names a file that tools look for in any project, and not one of this project's."""
    written = suspect.reference.path
    if suspect.reference.kind in LINKS or not conventions.is_tool_file(written):
        return False
    return "/" not in written.strip("/") or suspect.ground != "history"


def not_a_path(suspect: Suspect) -> bool:
    """It reads as a product, a route, a slash command, or a module without its extension."""
    reference, written = suspect.reference, suspect.reference.path
    if reference.kind == "wiki":
        return not _NOTE_NAME.fullmatch(written)
    if has_file_name(written):
        return reference.kind in ("prose", "argument", "diagram") and _PRODUCT_NAME.fullmatch(written) is not None
    if reference.kind == "tree":
        return False
    if written.endswith("/"):
        return written.startswith("/") and reference.partial
    modules = (f"{written.removeprefix('./')}.{extension}" for extension in suspect.repo.extensions)
    return written.startswith("/") or any(map(suspect.repo.ending_with, modules))


def placeholder(suspect: Suspect) -> bool:
    """It has a part to fill in, or a name that people use for any name."""
    reference = suspect.reference
    if suspect.ground == "declared":
        return _never_existed(suspect) and _ANY_LINK.search(reference.path) is not None
    if suspect.ground == "registered":
        return not suspect.was_held and conventions.is_pattern(reference.path)
    return reference.partial or conventions.is_placeholder(reference.path)


def generated(suspect: Suspect) -> bool:
    """It lies in a folder that builds and tools make, such as `dist/`."""
    written = suspect.path if suspect.ground == "declared" else suspect.reference.path
    return conventions.is_generated(written) and _never_existed(suspect)


def page_of_a_site(suspect: Suspect) -> bool:
    """Site generators drop or change a page's extension, and serve `/` from a folder of their own."""
    written, path, repo = suspect.reference.path, suspect.path, suspect.repo
    page = path.removesuffix(".html")
    sources = [f"{page}{suffix}" for suffix in (".md", ".mdx")] if paths.extension(page) != "md" else []
    if not written.startswith("/"):
        return any(map(repo.is_file, sources))
    if conventions.is_in_a_home_folder(written):
        return False
    if any(map(repo.ending_with, [path, *sources])):
        return True
    if suspect.was_held or path.partition("/")[0] in repo.folders:
        return False
    return not paths.is_markdown(path) and not is_source(path)


def ignored(suspect: Suspect) -> bool:
    """The project's `.gitignore` covers it, so it may exist on one machine and not on another."""
    if suspect.ground == "likeness":
        candidates = [path for _, path in suspect.readings]
    else:
        candidates = [suspect.path, suspect.readings[-1].path]
    return any(suspect.repo.ignored(path) or suspect.repo.ignored(f"{path}/") for path in candidates)


def nothing_like_it(suspect: Suspect) -> bool:
    """Git never held it, and nothing around it shows that it is meant to be one of this project's files."""
    if suspect.reference.kind == "wiki":
        return suspect.setting.kind.is_reusable
    return suspect.likeness is None


def namesake(suspect: Suspect) -> bool:
    """A bare name may mean another file than the one that has it in other letter case."""
    if suspect.is_whole or suspect.reference.kind in DECLARED:
        return False
    return suspect.reference.kind != "code" or suspect.setting.kind.is_reusable or suspect.around.is_hypothetical


def name_of_an_output(suspect: Suspect) -> bool:
    """The name stands for a kind of file: its former bearer was a sample or a record, or a skill names a document."""
    if suspect.is_whole:
        return False
    own_folder = paths.parent(suspect.reference.source.path)
    if suspect.setting.kind.is_reusable and not is_source(suspect.path):
        return not paths.is_within(suspect.path, own_folder)
    former = classify(suspect.path)
    return former.is_history or former.is_template or conventions.is_sample(suspect.path)


# What the text says


def said_to_be_gone(suspect: Suspect) -> bool:
    """The text, its lead-in or its heading says that it is gone, or must not exist."""
    return suspect.reference.kind not in DECLARED and suspect.around.is_past_or_denied


def example(suspect: Suspect) -> bool:
    """Words such as "for example" lead straight into it, or it stands among a skill's examples."""
    if suspect.ground != "former name" and not _never_existed(suspect):
        return False
    around = suspect.around
    is_among_examples = around.heading_says("example") or around.lead_in_says("example")
    # "Examples: [full run](examples/full.md)" points at an example, and is none.
    is_pointer = conventions.is_sample(suspect.reference.path)
    return around.introduces_example or (suspect.setting.kind.is_reusable and is_among_examples and not is_pointer)


def hypothetical(suspect: Suspect) -> bool:
    """The text speaks of an example, an optional file, one yet to be made, or another project's."""
    return suspect.around.says("example") if suspect.reference.kind == "wiki" else suspect.around.is_hypothetical


def folder_to_fill(suspect: Suspect) -> bool:
    """Git forgets a folder with its last file, and the text puts files into this one, or lets it be absent."""
    if not suspect.is_folder or suspect.reference.kind == "script":
        return False
    around = suspect.around
    return around.is_to_be_made or around.says("optional")


def sample_in_a_skill(suspect: Suspect) -> bool:
    """A skill or command gives it among its examples or in sample output, which hold whether or not it exists."""
    reference, document = suspect.reference, suspect.setting.document
    if reference.kind in LINKS or not suspect.setting.kind.is_reusable:
        return False
    is_output = reference.kind == "argument" and reference.block is not None and not reference.block.info
    if (is_output and reference.is_example) or is_within(leaked_samples(document), reference.start):
        return True
    own_part = document.path.removeprefix(skill_folder(document.path) or paths.parent(document.path))
    is_page_of_examples = not suspect.setting.kind.is_entry_point and conventions.is_sample(own_part)
    return is_page_of_examples or suspect.around.is_example


def layout_for_any_project(suspect: Suspect) -> bool:
    """A skill or command draws it outside its own folder, as part of a layout that it makes or proposes."""
    if suspect.reference.kind != "tree" or not suspect.setting.kind.is_reusable:
        return False
    own_folder = skill_folder(suspect.setting.document.path)
    if own_folder and paths.is_within(suspect.path, own_folder):
        return False
    return not suspect.likeness or not (is_source(suspect.path) or suspect.is_folder)


def entry_of_a_log(suspect: Suspect) -> bool:
    """It stands under a dated heading or in the report of an edit, in a file that no agent loads or lists."""
    if suspect.reference.kind in LINKS or suspect.setting.kind.is_entry_point:
        return False
    return suspect.around.is_under_a_date or suspect.around.reports_an_edit


def copied_from_elsewhere(suspect: Suspect) -> bool:
    """Most links of this skill, command or record never led anywhere here, and this one is like no file of ours."""
    if not _is_portable(suspect) or not _never_existed(suspect) or not suspect.setting.likeness.has_foreign_links:
        return False
    has_namesake = suspect.repo.ending_with(paths.name(suspect.path))
    return not has_namesake and not conventions.is_part_of_a_skill(suspect.reference.path)


# What git and the code say


def may_match_by_chance(suspect: Suspect) -> bool:
    """Whether it takes the document's own past to tie the name to the file that git held."""
    if suspect.reference.kind == "wiki":
        return bool(suspect.targets)
    if suspect.targets or suspect.ground == "former name" or not suspect.is_whole or suspect.setting.kind.is_reusable:
        return True
    return (suspect.reference.kind == "tree" and not suspect.likeness) or suspect.around.is_hypothetical


def folder_that_comes_and_goes(suspect: Suspect) -> bool:
    """The folder is empty for now: it is one for documents that come and go, or the text tells what to put into it."""
    if not suspect.is_folder or not suspect.fate:
        return False
    if suspect.fate.moved_to:
        # `docs/<topic>` may as well be the name of a branch.
        is_prefix = suspect.reference.path.strip("./") in suspect.setting.folders_to_fill
        return not suspect.is_whole and (is_prefix or suspect.setting.kind.is_reusable)
    if suspect.reference.path.strip("./") in suspect.setting.folders_to_fill:
        return True
    removed = suspect.repo.history.removed_under(suspect.path)
    held_code = any(map(is_source, removed))
    if suspect.setting.kind.is_reusable and (suspect.reference.partial or not suspect.is_whole or not held_code):
        return not conventions.is_tool_file(suspect.path)
    removals = Counter(removed.values())
    return not held_code and len(removals) >= _FEWEST_TAKINGS and removals[suspect.fate.commit] <= _MOST_LAST_FILES


def file_that_a_skill_makes(suspect: Suspect) -> bool:
    """A skill or command gives the bare name of a document, and one such was once left in the repository."""
    if suspect.reference.kind in LINKS or not suspect.setting.kind.is_reusable:
        return False
    return not suspect.is_whole and not is_source(suspect.path) and not (suspect.fate and suspect.fate.successor)


def new_name_beside_it(suspect: Suspect) -> bool:
    """The text names the path that it was renamed to as well, so its author knew of the rename."""
    if not suspect.fate or not suspect.fate.moved_to or suspect.reference.is_example:
        return False
    line = suspect.setting.document.line_at(suspect.reference.start)
    naming = suspect.setting.lines_naming.get(suspect.fate.moved_to, set())
    if suspect.around.is_plain_pointer:
        return line in naming and suspect.around.is_paired
    reach = 0 if suspect.was_named_before else _SUCCESSOR_LINES
    return not naming.isdisjoint(range(line - reach, line + reach + 1))


def story_of_the_past(suspect: Suspect) -> bool:
    """The sentence tells what happened on a given day, or was written after the path went and speaks of the past."""
    if suspect.reference.kind == "wiki":
        return False
    around = suspect.around
    return (around.is_dated and around.says("past-tense")) or (
        around.tells_of_the_past and not suspect.line_stood_before
    )


def target_deleted_since(suspect: Suspect) -> bool:
    """The file is a record, and what it links to was deleted later. There is nothing to mend the link to."""
    return _is_record_by_default(suspect) and suspect.fate is not None and not suspect.fate.moved_to


def key_in_the_code(suspect: Suspect) -> bool:
    """It has no ending of a file or a folder, and the code holds the same string, as it does a key or a route."""
    reference = suspect.reference
    if not suspect.is_folder or reference.path.endswith("/") or reference.kind not in ("code", "prose"):
        return False
    quoted = re.compile(rf"""["'`]/?{re.escape(reference.path)}["'`]""")
    return any(quoted.search(line) for line in suspect.code_lines)


def made_by_the_code(suspect: Suspect) -> bool:
    """The project's code makes this folder, or knows this data file by name."""
    if suspect.ground == "likeness" and not suspect.is_folder:
        return bool(suspect.code_lines)
    return suspect.is_made_by_code


# Why a finding is not certain


def only_looks_like_ours(suspect: Suspect) -> bool:
    """Git never held it."""
    return suspect.ground == "likeness"


def only_the_case_differs(suspect: Suspect) -> bool:
    """It is no link, so a reader finds the file all the same."""
    actual = suspect.repo.in_other_case(suspect.path) or suspect.path
    is_claimed = suspect.setting.inquiry.registered.match(actual)
    return suspect.reference.kind not in DECLARED and not is_claimed and not suspect.fate


def only_the_name_matches(suspect: Suspect) -> bool:
    """Git held a file of this name, but the text does not say that it means that one."""
    return not suspect.is_whole or suspect.is_folder


def about_the_past(suspect: Suspect) -> bool:
    """The sentence has a date or is in the past tense, so it may be true as it stands."""
    return suspect.reference.kind != "wiki" and suspect.around.tells_of_the_past


def written_afterwards(suspect: Suspect) -> bool:
    """The document did not name the path while it existed, so its author may have known that it is gone."""
    if suspect.was_named_before or suspect.reference.kind == "wiki":
        return False
    return suspect.reference.kind not in ("tree", "script") and not suspect.around.is_plain_pointer


def may_be_made_again(suspect: Suspect) -> bool:
    """It was deleted and not moved, but the text lets it be absent, or a tool or the code may make it again."""
    if suspect.reference.kind == "wiki" or (suspect.fate and suspect.fate.was_moved):
        return False
    is_tools_folder = suspect.is_folder and conventions.is_tool_file(suspect.path)
    return is_tools_folder or bool(suspect.code_lines) or suspect.reference.partial or suspect.around.says("optional")


def link_of_a_copy(suspect: Suspect) -> bool:
    """It never led anywhere here, and the skill, command or record may have been written for another place."""
    if not _is_portable(suspect) or not _never_existed(suspect) or suspect.meant:
        return False
    own_folder = skill_folder(suspect.setting.document.path)
    leaves_the_skill = own_folder is not None and not paths.is_within(suspect.path, own_folder)
    is_page = suspect.setting.kind.role is FileRole.SKILL_PAGE
    return leaves_the_skill or is_page or suspect.setting.likeness.has_foreign_links


def seldom_read(suspect: Suspect) -> bool:
    """It is no link, and stands in a side page of a skill, or in a note that has not changed for a month."""
    setting = suspect.setting
    is_side_page = setting.kind.is_reusable and not setting.kind.is_entry_point
    return suspect.reference.kind not in LINKS and (is_side_page or setting.is_dormant_note)


def still_found_by_its_ending(suspect: Suspect) -> bool:
    """It moved into a subfolder, where a search still finds it, and it is a folder or stands in a mere note."""
    if not suspect.targets or suspect.reference.kind in ("script", "wiki"):
        return False
    return suspect.is_folder or suspect.setting.kind.role is not FileRole.INSTRUCTIONS


def link_in_a_record(suspect: Suspect) -> bool:
    """The file is a record, and the link was right before the record or its target moved."""
    if not _is_record_by_default(suspect):
        return False
    return suspect.fate is not None or bool(suspect.repo.ending_with(paths.name(suspect.path)))


def link_in_raw_html(suspect: Suspect) -> bool:
    """It is a Markdown link inside a block of HTML, which the agent reads but GitHub does not show as a link."""
    block = suspect.reference.block
    return block is not None and block.kind == "html" and not suspect.reference.is_html and _never_existed(suspect)


def _is_portable(suspect: Suspect) -> bool:
    return suspect.setting.kind.is_reusable or _is_record_by_default(suspect)


def _never_existed(suspect: Suspect) -> bool:
    """A relation is never an example, and a guess at the path is no proof that git held it."""
    return suspect.reference.kind != "relation" and (suspect.ground == "likeness" or not suspect.was_held)


def _is_record_by_default(suspect: Suspect) -> bool:
    """A log, and whatever the configuration calls history, is kept up, so its links must hold."""
    return suspect.setting.kind.record in (RecordKind.DATED, RecordKind.SHELVED)
