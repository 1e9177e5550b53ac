"""Thresholds of a split, from both sides. The sizes are literal, and the limit is the usual 200 lines."""

from itertools import product

import pytest

from split_claude_md.frame import Frame
from split_claude_md.lean.planner import lean_plan
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Route, lines_of
from split_claude_md.planner import make_plan
from support import bullets

TITLE = "# Shop\n\n"


def listed(lines, item="- Point {n} holds."):
    """A list of so many lines, the blank one after it included."""
    return bullets(lines - 1, item) + "\n"


def section(title, lines, level=2, item="- Point {n} holds."):
    return f"{'#' * level} {title}\n\n" + listed(lines - 2, item)


def rules(title, lines, level=2):
    return section(title, lines, level, "- Never skip step {n}.")


BALLAST = section("Code style", 120) + section("Architecture", 120)
REFERENCE = section("Troubleshooting", 43, item="- Fault {n} has a cause.")


def planned(sandbox, text, lean=False):
    original = OriginalFile(sandbox.write({"CLAUDE.md": text}).project(), "CLAUDE.md", 200)
    if lean:
        return lean_plan(original, Frame(original), Route.IMPORT)
    return make_plan(original, Frame(original), Route.IMPORT, ())


def home(sandbox, text, lean=False):
    """Where the plan puts the first line with "Mark" in it."""
    plan = planned(sandbox, text, lean)
    line = text[: text.index("Mark")].count("\n") + 1
    for file in plan.files:
        if line in lines_of(stretch for stretch in file.stretches if not stretch.is_repeat):
            return file.path.removeprefix(".claude/")
    return "logs" if line in lines_of(plan.history) else "root"


@pytest.mark.parametrize(("lines", "expected"), [(100, "root"), (101, "project-context.md")])
def test_an_introduction_stays_up_to_half_the_limit(sandbox, lines, expected):
    assert home(sandbox, TITLE + listed(lines, "- Mark {n}.") + section("Code style", 150)) == expected


@pytest.mark.parametrize(("lines", "expected"), [(12, "root"), (13, "project-context.md")])
def test_a_short_first_paragraph_of_a_long_introduction_stays(sandbox, lines, expected):
    assert home(sandbox, TITLE + listed(lines, "Mark {n}.") + listed(120) + section("Code style", 150)) == expected


@pytest.mark.parametrize(("lines", "stays"), [(60, True), (61, False)])
def test_a_short_section_to_read_first_stays(sandbox, lines, stays):
    assert (home(sandbox, TITLE + section("Read first: Mark", lines) + BALLAST) == "root") == stays


@pytest.mark.parametrize(("lines", "stays"), [(58, True), (59, False)])
def test_the_root_keeps_forty_lines_free_for_its_list_of_files(sandbox, lines, stays):
    assert (home(sandbox, TITLE + listed(100) + section("Read first: Mark", lines) + BALLAST) == "root") == stays


@pytest.mark.parametrize(("lines", "expected"), [(45, "root"), (46, "project-context.md")])
def test_little_that_is_left_beside_the_history_stays(sandbox, lines, expected):
    log = section("Session log", 200, item="- 2026-01-05: Opened shop {n}.")
    assert home(sandbox, TITLE + section("Mark", lines) + log) == expected


@pytest.mark.parametrize(("lines", "stays"), [(30, True), (31, False)])
def test_the_first_of_several_titles_is_the_files_own_if_its_text_is_short(sandbox, lines, stays):
    text = TITLE + listed(lines, "- Mark {n}.") + section("Code style", 200, level=1)
    assert (home(sandbox, text) == "root") == stays


@pytest.mark.parametrize(("orders", "expected"), [(10, "project-context.md"), (11, "conventions.md")])
def test_more_than_one_order_in_eight_lines_makes_conventions(sandbox, orders, expected):
    text = "## Mark\n\n" + bullets(orders, "- Never skip step {n}.") + listed(80 - orders)
    assert home(sandbox, TITLE + text + section("Backlog", 150)) == expected


@pytest.mark.parametrize(("tasks", "is_todo"), [(40, False), (41, True)])
def test_a_section_that_is_mostly_open_tasks_is_a_list_of_them(sandbox, tasks, is_todo):
    text = "## Mark\n\n" + bullets(tasks, "- [ ] Wall {n}.") + listed(80 - tasks)
    assert (home(sandbox, TITLE + text + section("Architecture", 100)) == "todos.md") == is_todo


@pytest.mark.parametrize(("lines", "expected"), [(40, "project-context.md"), (41, "conventions.md")])
def test_the_subsections_that_fill_most_of_a_section_give_its_topic(sandbox, lines, expected):
    text = section("Mark", 40) + section("Naming", lines, level=3)
    assert home(sandbox, TITLE + text + section("Backlog", 150)) == expected


@pytest.mark.parametrize(("lines", "expected"), [(39, "conventions.md"), (40, "unit-tests-mark.md")])
def test_a_topic_needs_forty_lines_for_a_file_of_its_own(sandbox, lines, expected):
    others = "".join(section(f"Naming {letter}", 30) for letter in "BCDEFG")
    assert home(sandbox, TITLE + section("Unit tests: Mark", lines) + others) == expected


def domain(*parts):
    """A section that needs two files, in a document that is mostly about other things."""
    others = section("Overview", 30) + section("Code style", 190) + section("Backlog", 190)
    return TITLE + "## Domain\n\n" + section("Carts", 190, level=3) + "".join(parts) + others


@pytest.mark.parametrize(("lines", "expected"), [(19, "project-context.md"), (20, "mark.md")])
def test_a_few_lines_join_the_file_of_their_family(sandbox, lines, expected):
    assert home(sandbox, domain(section("Mark", lines, level=3))) == expected


@pytest.mark.parametrize(("others", "expected"), [(20, "mark.md"), (21, "domain.md")])
def test_a_section_that_fills_three_quarters_of_a_file_names_it(sandbox, others, expected):
    assert home(sandbox, domain(section("Mark", 60, level=3), section("Gifts", others, level=3))) == expected


def test_the_parts_of_a_series_are_at_most_a_fifth_over_their_mean(sandbox):
    plan = planned(sandbox, TITLE + section("Domain", 294) + section("Code style", 190) + section("Backlog", 190))
    assert [len(lines_of(file.stretches)) for file in plan.files[:2]] == [178, 116]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Mark red green blue", "mark-red-green-blue.md"),
        ("Mark red green blue pink", "mark-red-green-blue.md"),
        ("Mark " + "x" * 35, "mark-" + "x" * 35 + ".md"),
        ("Mark " + "x" * 36, "mark-" + "x" * 35 + ".md"),
    ],
)
def test_a_name_has_four_words_and_forty_characters(sandbox, title, name):
    assert home(sandbox, TITLE + section(title, 150) + section("Overview", 100)) == name


@pytest.mark.parametrize(("lines", "copies"), [(3, 2), (4, 1)])
def test_a_short_lead_in_is_repeated_over_each_part_of_its_list(sandbox, split, lines, copies):
    lead = "These are\n" * (lines - 1) + "the shelves:\n\n"
    sandbox.write({"CLAUDE.md": TITLE + "## Domain\n\n" + lead + listed(300)})
    split("--write")
    assert sum(data.count(lead.encode()) for data in sandbox.snapshot().values()) == copies


@pytest.mark.parametrize(("count", "offers"), [(2, 0), (3, 3)])
def test_three_dated_sections_are_offered_as_history(sandbox, count, offers):
    dated = bullets(count, "## Carts (2026-01-0{n})\n\nThey hold goods.\n")
    assert len(planned(sandbox, TITLE + dated + BALLAST).offers) == offers


def test_the_least_limit_is_ten_lines(sandbox, split, capsys):
    sandbox.write({"CLAUDE.md": TITLE})
    assert "nothing to do" in split("--max-lines", "10")
    with pytest.raises(SystemExit):
        split("--max-lines", "9")
    assert "--max-lines must be at least 10" in capsys.readouterr().err


@pytest.mark.parametrize(("kana", "is_japanese"), [(300, False), (301, True)])
def test_a_twentieth_in_another_script_decides_the_language_of_the_root(sandbox, split, kana, is_japanese):
    sandbox.write({"CLAUDE.md": (TITLE + BALLAST + "あ" * kana).ljust(5999, "x") + "\n"})
    split("--write")
    assert ("新しい内容" in sandbox.read("CLAUDE.md")) == is_japanese


def foreign(count):
    """So many different words of no language."""
    return ["zu" + "".join(letters) for letters in product("bdfgklmnpr", repeat=3)][:count]


@pytest.mark.parametrize(
    ("words", "stays"),
    [
        (foreign(99) * 2, False),
        (foreign(100) * 2, True),
        (foreign(194) + ["the"] * 6, False),
        (foreign(195) + ["the"] * 6, True),
    ],
    ids=["too few words to tell", "enough words to tell", "3% English", "less English"],
)
def test_lean_moves_no_prose_in_a_language_whose_orders_it_cannot_tell(sandbox, words, stays):
    text = f"{TITLE}## Architecture: Mark\n\n{' '.join(words)}\n"
    assert (home(sandbox, text, lean=True) == "root") == stays


@pytest.mark.parametrize(
    ("lead", "stays"),
    [
        ("Conventions of our big shop:", True),
        ("Conventions of our big old shop:", False),
        ("Conventions of ".ljust(59, "x") + ":", True),
        ("Conventions of ".ljust(60, "x") + ":", False),
    ],
)
def test_lean_reads_a_short_lead_in_as_a_heading(sandbox, lead, stays):
    text = f"{TITLE}## Alpha\n\n{lead}\n\n" + listed(30, "- `part{n}`: Mark {n}") + REFERENCE
    assert (home(sandbox, text, lean=True) == "root") == stays


def test_lean_keeps_three_lines_of_a_script_with_the_order_above_them(sandbox, split):
    script = "```sh\n# NEVER run these twice\n" + bullets(60, "./step-{n}.sh --now") + "```\n\n"
    sandbox.write({"CLAUDE.md": f"{TITLE}## Architecture\n\n{script}{REFERENCE}"})
    split("--lean", "--write")
    assert "./step-3.sh --now\n```" in sandbox.read("CLAUDE.md")


@pytest.mark.parametrize(("size", "stays"), [(18_110, True), (18_109, False)])
def test_lean_gives_everyday_commands_a_tenth_of_the_file(sandbox, size, stays):
    commands = "```sh\n" + bullets(45, "make test-{n:03} # forty bytes, with Mark ") + "```\n\n"
    text = f"{TITLE}## Testing\n\n{commands}{REFERENCE}".ljust(size - 1, "x") + "\n"
    assert (home(sandbox, text, lean=True) == "root") == stays


@pytest.mark.parametrize(("lines", "stays"), [(170, True), (171, False)])
def test_a_lean_root_that_overflows_is_left_room_to_grow(sandbox, lines, stays):
    # The title and the pointers take ten lines, so 170 more fill nine tenths of the limit.
    text = TITLE + rules("Rules: Mark", lines) + section("Alpha", 60) + REFERENCE
    assert (home(sandbox, text, lean=True) == "root") == stays


@pytest.mark.parametrize(("lines", "stays"), [(40, False), (41, True)])
def test_a_long_section_leaves_a_lean_root_by_its_subsections(sandbox, lines, stays):
    parts = "## Alpha\n\n" + section("Beta", lines - 8, level=3) + rules("Mark", 6, level=3)
    assert (home(sandbox, TITLE + rules("Rules", 160) + parts + REFERENCE, lean=True) == "root") == stays


@pytest.mark.parametrize(("remarks", "stays"), [(9, True), (10, False)])
def test_a_short_remark_over_the_entries_of_a_log_stays(sandbox, remarks, stays):
    log = "## Session log\n\n" + listed(remarks + 1, "Mark {n}.") + listed(20, "- 2026-01-05: Opened shop {n}.")
    assert (home(sandbox, TITLE + log + BALLAST) == "root") == stays


@pytest.mark.parametrize(("entries", "is_history"), [(8, True), (7, False)])
def test_a_section_is_history_if_entries_that_name_logs_fill_four_fifths_of_it(sandbox, entries, is_history):
    sandbox.write({f"sessions/2026-01-0{n}.md": "Text.\n" for n in range(1, 9)})
    text = "## Alpha\n\n" + bullets(entries, "- `sessions/2026-01-0{n}.md`: Mark {n}.")
    assert (home(sandbox, TITLE + text + BALLAST) == "logs") == is_history
