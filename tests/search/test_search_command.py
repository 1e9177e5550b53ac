import json
import sys

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.frontend.cli.search import main
from doc_check.search.evaluation import RANKS_SCORED

FILES = {
    "CLAUDE.md": "# Shop\n\nSee [the policy](.claude/refunds.md).\n",
    ".claude/refunds.md": "---\nsupersedes: old.md\nsource: a call\nunverified: true\n---\n"
    "# Refunds\n\n## Deadlines\n\nPay in a week.\n",
    ".claude/old.md": "Pay in a month.\n",
    "docs/shipping.md": "Parcels take a week.\n",
}


@pytest.fixture
def shop(notes):
    return notes.write(FILES)


def test_the_text_of_a_search_from_a_subfolder(shop):
    done = shop.run("doc-check", "search", "when", "to", "--limit", "5", "pay", "deadline", cwd=".claude")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        "refunds.md:8  Deadlines\n"
        "  > Pay in a week.\n"
        "  unverified; source: a call\n\n"
        "old.md:1\n"
        "  > Pay in a month.\n"
        "  superseded by refunds.md\n\n"
    )


def test_explain_names_each_signal(shop, capsys):
    shop.write({".claude/gone.md": "---\nstatus: superseded\n---\nA fortnight.\n"})
    main(["--explain", "fortnight"])
    *_, mark, explained, _ = capsys.readouterr().out.splitlines()
    assert mark == "  superseded"
    names = [part.split()[0] for part in explained.partition(": ")[2].split(", ")]
    assert names == ["text", "name", "links", "recency", "use", "superseded"]


@pytest.mark.parametrize("query", ["parcels", "???", ""])
def test_no_match_is_an_empty_list_and_text_says_where_else_to_look(shop, capsys, query):
    assert main(["--format", "json", query]) == 0
    assert json.loads(capsys.readouterr().out) == {"version": 1, "results": []}
    assert main([query]) == 0
    assert capsys.readouterr() == ("", "doc-check: no match in 3 notes; --all searches 1 more file\n")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "nothing to search"),
        ({"a.md": ""}, "without --all"),
        ({"CLAUDE.md": "x" * 60_000}, "cannot read CLAUDE.md"),
    ],
)
def test_a_search_of_nothing_is_an_error(notes, files, message):
    notes.write(files)
    with pytest.raises(DocCheckError, match=message):
        main(["refund"])


def test_an_unreadable_note_is_named_every_time(shop, capsys):
    shop.write({".claude/huge.md": "x" * 60_000})
    for arguments in ["pay"], ["pay"], ["--stats"]:
        assert main(arguments) == 0
        assert "not searched: .claude/huge.md" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [[], ["--stats", "refund"], ["--limit", "0", "refund"]])
def test_a_wrong_command_line_exits_2(shop, arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


def test_another_configuration_is_followed_as_it_changes(shop, tmp_path, capsys):
    for include, count in ("docs/**", 1), ("none/**", 0):
        (tmp_path / "other.toml").write_text(f'include = ["{include}"]\n')
        main(["--config", str(tmp_path / "other.toml"), "parcels"])
        assert capsys.readouterr().out.count("docs/shipping.md") == count


def test_odd_names_and_text_stay_text(notes):
    odd = "\udcff" if sys.platform == "linux" else "é"
    notes.write({f"{odd}.md": "# \x1b[2J\n::error::refund ##[error]x \x1b[31m\n"})
    out = notes.run("doc-check", "search", "--all", "refund").stdout
    assert "\x1b" not in out
    assert "##[" not in out
    assert "\n  > ::error::refund" in out
    [result] = json.loads(notes.run("doc-check", "search", "--all", "--format", "json", "refund").stdout)["results"]
    assert result["path"] == f"{odd}.md"


def test_stats_count_what_each_signal_touches(shop, capsys):
    shop.write({".claude/logs/2024-01-01.md": "\n"})
    main(["--stats", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["stats"] == {
        "notes": 4,
        "touched": {"text": 3, "name": 4, "links": 1, "recency": 1, "use": 0},
        "superseded": 1,
        "outside": 1,
        "unreadable": 0,
    }
    main(["--stats"])
    out = capsys.readouterr().out
    assert "Searched only with --all: 1 Markdown file" in out
    assert "use           0" in out


@pytest.mark.parametrize(("header", "before"), [("", ""), ("kind\tquestion\tanswers\n", "any\t")])
def test_eval_scores_the_questions_with_each_signal_on_and_off(shop, capsys, header, before):
    rows = ["old\t./.claude/old.md", "pay\tCLAUDE.md, .claude/old.md", "parcels\tdocs/shipping.md", "shop\tCLAUDE.md"]
    shop.write(
        {".claude/refunds.md": "Pay, pay.\n", "questions.tsv": header + "".join(f"{before}{row}\n\n" for row in rows)}
    )
    main(["--eval", "questions.tsv", "--format", "json"])
    found = json.loads(capsys.readouterr().out)["evaluation"]
    assert found["with_all"] == {"first": 0.5, "top_three": 0.75, "mean_reciprocal_rank": 0.625}
    assert found["without"]["name"]["mean_reciprocal_rank"] == 0.375
    assert found["without"]["use"] == found["with_all"]
    assert (found["questions"], found["missed"]) == (4, ["parcels"])
    main(["--eval", "questions.tsv"])
    said = " ".join(capsys.readouterr().out.split())
    assert "without name 0.25 0.50 0.375" in said
    assert said.endswith("Missed: parcels Not among the notes searched: docs/shipping.md")


def test_an_answer_counts_only_among_the_first_ranks(notes, capsys):
    notes.write({f"{n:02}.md": "refund\n" for n in range(1, RANKS_SCORED + 2)})
    notes.write({"q.tsv": f"refund\t{RANKS_SCORED}.md\nrefunds\t{RANKS_SCORED + 1}.md\n"})
    main(["--all", "--eval", "q.tsv", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["evaluation"]["missed"] == ["refunds"]


@pytest.mark.parametrize(
    ("content", "message"),
    [({}, "q.tsv: No such"), ({"q.tsv": "\n"}, "no question"), ({"q.tsv": "a\tb.md\nno tab\n"}, "q.tsv:2: expected")],
)
def test_a_faulty_file_of_questions_is_named(shop, content, message):
    shop.write(content)
    with pytest.raises(DocCheckError, match=message):
        main(["--eval", "q.tsv"])
