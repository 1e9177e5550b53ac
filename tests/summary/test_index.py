"""The summary as an index of one line a log."""

import pytest

LONGEST_TITLE, LONGEST_GIST = 100, 120  # part of the format: a change would make every stored index stale
OUTPUT, LOG = ".claude/session-summary.md", ".claude/session/2026-01-05-a.md"
BASE = {".doc-check.toml": "[summary]\nindex = true\n", "CLAUDE.md": "# Shop\n"}


def line_for(sandbox, log):
    [line] = sandbox.write({**BASE, LOG: log}).fixes()[OUTPUT].split("\n\n")[-1].splitlines()
    return line.replace("(session/2026-01-05-a.md)", "()")


def marked(text):
    return f"<!--#summary-->\n\n{text}\n\n<!--#/summary-->\n\n"


@pytest.mark.parametrize(
    ("log", "line"),
    [
        ("# Day\n\nLong story.\n\n" + marked("It is *fast*\nnow."), "- [Day](): It is fast now."),
        ("# Day\n\n" + marked("### Cache\n\n- One\n- Two"), "- [Cache](): One; Two"),
        (marked("First.") + marked("### Till\n\nOpen."), "- [2026-01-05-a](): First. Till; Open."),
        ("---\ntags: [a]\n---\n# Day\n\n```\ncode\n```\n\nNo markers.\n", "- [Day](): No markers."),
        ("# Day\n\nLong story.\n\n" + marked(""), "- [Day]()"),
        ("", "- [2026-01-05-a]()"),
        ("# A [b] `<c>`\n\n[x](gone.md) `@a.md` `snake_case` `_x_`", r"- [A \[b\] \<c\>](): x \@a.md snake_case \_x\_"),
    ],
)
def test_the_line_of_a_log(sandbox, log, line):
    assert line_for(sandbox, log) == line


def test_long_text_is_cut_at_a_word_where_there_is_one(sandbox):
    title, gist = "題" * LONGEST_TITLE, "a" * (LONGEST_GIST - 4) + " end"
    assert line_for(sandbox, f"# {title}\n\n{gist}\n") == f"- [{title}](): {gist}"
    assert line_for(sandbox, f"# {title}題\n\n{gist}s\n") == f"- [{title}…](): {gist[:-4]}…"


def test_markers_are_optional_and_only_the_opening_of_a_log_can_make_it_stale(sandbox):
    log = "# Day\n\n" + "Some words. " * LONGEST_GIST
    done = sandbox.write({**BASE, LOG: log}).run("doc-check", "summary")
    assert (done.returncode, done.stderr) == (0, "")
    assert sandbox.write({LOG: log + "\n\nMore.\n"}).spots() == []
    assert sandbox.write({LOG: log.replace("Day", "Night")}).spots() == [f"{OUTPUT}:8:1 stale-summary error"]


def test_the_setting_turns_one_kind_into_the_other(sandbox):
    sandbox.write({**BASE, LOG: marked("One.")})
    index = sandbox.fixes()
    sandbox.write({**index, ".doc-check.toml": "[summary]\n"})
    full = sandbox.fixes()
    assert full[OUTPUT].endswith("\n\nOne.\n")
    assert sandbox.write({**full, **BASE}).fixes() == index
