import pytest

from support import CODE

TEXT = (
    "# Shop\n"
    "See `src/app.py`, `src/old.py`, `dist/a.js`, `src/gone.py` and [this](#lost).\n"
    "\n"
    "Run `make all deploy`, e.g. `make other`. See [top](#top) and `a.py`.\n"
)


@pytest.fixture
def shop(sandbox):
    namesakes = {f"part{n}/a.py": "" for n in range(6)}
    sandbox.commit({"CLAUDE.md": TEXT, "src/app.py": "", "src/old.py": CODE, "Makefile": "all:\n", **namesakes})
    return sandbox.commit({"src/old.py": None})


def test_each_reference_of_the_line_has_its_reason(shop):
    done = shop.run("doc-check", "--explain", "../CLAUDE.md:2", cwd="src")
    commit = shop.git("rev-parse", "--short=7", "HEAD").strip()
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        "CLAUDE.md:2:6: `src/app.py` is a path in a code span",
        "  leads to `src/app.py`",
        "CLAUDE.md:2:20: `src/old.py` is a path in a code span",
        "  not found at `src/old.py`",
        "  no reason to spare it applies",
        f"  reported as error[broken-reference]: `src/old.py` was deleted in {commit}",
        "CLAUDE.md:2:34: `dist/a.js` is a path in a code span",
        "  not found at `dist/a.js`",
        "  spared (generated): It lies in a folder that builds and tools make, such as `dist/`.",
        "CLAUDE.md:2:47: `src/gone.py` is a path in a code span",
        "  not found at `src/gone.py`",
        "  a warning (only-looks-like-ours): Git never held it.",
        "  reported as warning[broken-reference]: `src/gone.py` does not exist, though `src/` does",
        "CLAUDE.md:2:71: `#lost` is a link",
        "  leads to `CLAUDE.md`",
        "  `CLAUDE.md` lacks the section",
        "  reported as error[broken-section]: `CLAUDE.md` has no heading for `#lost`",
    ]


def test_tasks_sections_and_short_names_are_explained(shop):
    said = shop.run("doc-check", "--explain", "CLAUDE.md:4").stdout
    assert "`all` is a task for make\n  known to `Makefile`" in said
    assert "not defined in `Makefile`\n  reported as warning[unknown-command]" in said
    assert "not defined in `Makefile`\n  spared (example)" in said
    assert "spared (anchor-of-no-heading)" in said
    assert "`part4/a.py` and 1 more\n  spared (short-for-a-live-file)" in said


def test_a_line_with_no_reference_says_so(shop):
    assert "nothing on this line" in shop.run("doc-check", "--explain", "CLAUDE.md:1").stdout


@pytest.mark.parametrize(
    ("place", "cause"),
    [("CLAUDE.md", "takes FILE:LINE"), ("gone.md:1", "gone.md: no such file"), ("CLAUDE.md:5", "has 4 lines")],
)
def test_a_bad_place_is_a_clear_error(shop, place, cause):
    done = shop.run("doc-check", "--explain", place)
    assert (done.returncode, cause in done.stderr) == (2, True)
