import pytest

from support import CODE

TEXT = "# Shop\nSee `src/app.py`, `src/old.py`, `dist/a.js`.\n\nSee `a.py`.\n"


@pytest.fixture
def shop(sandbox):
    namesakes = {f"part{n}/a.py": "" for n in range(6)}
    sandbox.commit({"CLAUDE.md": TEXT, "src/app.py": "", "src/old.py": CODE, **namesakes})
    return sandbox.commit({"src/old.py": None})


def test_each_claim_of_the_line_has_its_verdict(shop):
    done = shop.run("doc-check", "--explain", "../CLAUDE.md:2", cwd="src")
    broke, born = shop.git("rev-list", "--abbrev-commit", "--abbrev=7", "HEAD").split()
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        "CLAUDE.md:2:6: path `src/app.py`",
        "  holds: nothing shows it to be stale",
        "  leads to `src/app.py`",
        "CLAUDE.md:2:20: path `src/old.py`",
        "  broken: it held when it was written, and no longer does",
        f"  first written in {born}",
        f"  held at {born}",
        f"  reported as error[broken-reference]: `src/old.py` was deleted in {broke}",
        "CLAUDE.md:2:34: path `dist/a.js`",
        "  never held: it did not hold when it was written either",
    ]


def test_a_short_name_may_mean_many_files(shop):
    assert "`part4/a.py` and 1 more" in shop.run("doc-check", "--explain", "CLAUDE.md:4").stdout


def test_a_rewording_and_a_suppression_are_told(shop):
    shop.write({"CLAUDE.md": "<!-- doc-check: ignore[broken-reference] -->\n" + TEXT.split("\n")[1] + " Now."})
    said = shop.run("doc-check", "--explain", "CLAUDE.md:2").stdout
    assert "last reworded in the uncommitted change" in said
    assert "not reported, as it is suppressed" in said


def test_a_line_with_no_reference_says_so(shop):
    assert "nothing on this line" in shop.run("doc-check", "--explain", "CLAUDE.md:1").stdout


@pytest.mark.parametrize(
    ("place", "cause"),
    [("CLAUDE.md", "takes FILE:LINE"), ("gone.md:1", "gone.md: no such file"), ("CLAUDE.md:5", "has 4 lines")],
)
def test_a_bad_place_is_a_clear_error(shop, place, cause):
    done = shop.run("doc-check", "--explain", place)
    assert (done.returncode, cause in done.stderr) == (2, True)
