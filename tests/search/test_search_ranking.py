import json
import time

import pytest

from doc_check.files.location import locate
from doc_check.search import reads
from doc_check.search.ranking import CANDIDATES, PASSAGE_TERMS, SNIPPET_CHARACTERS

TEXT = "A refund takes a week.\n"


def filler(count):
    return "word " * count


def signals(results, query):
    return {result["path"]: result["signals"] for result in results(query, "--explain")}


def test_a_result_has_the_place_the_heading_and_a_snippet(notes, results):
    notes.write(
        {"a.md": "# Shop\n\nA refund is rare.\n\n## Deadlines\n\nIntro.\n\nA refund is due\nin a week.\n\n## End\n"}
    )
    [result] = results("refund deadline week due")
    assert (result["line"], result["heading"], result["snippet"]) == (9, "Deadlines", "A refund is due in a week.")


def test_a_marker_is_left_out_of_a_snippet(notes, results):
    notes.write({"a.md": "A refund is rare.\n<!--#/summary-->\n"})
    assert results("refund")[0]["snippet"] == "A refund is rare."


def test_a_heading_is_shown_with_the_text_under_it(notes, results):
    notes.write({"a.md": "Intro\n\n## Deadlines\n\n```sh\nmake due\n```\n"})
    assert [(each["line"], each["snippet"]) for each in results("deadlines")] == [(3, "make due")]
    notes.write({"a.md": "# Deadlines\n## Next\nText.\n"})
    assert results("deadlines")[0]["snippet"] == ""


def test_a_match_in_the_path_alone_shows_the_start_of_the_text(notes, results):
    notes.write({"refunds.md": "---\nowner: me\n---\n# Money\n\nIt goes back.\n", "refund-empty.md": ""})
    shown = {each["path"]: (each["line"], each["snippet"]) for each in results("refund")}
    assert shown == {"refunds.md": (4, "It goes back."), "refund-empty.md": (1, "")}


@pytest.mark.parametrize("padding", ["word ", "漢"])
def test_a_long_line_is_cut_around_the_match(notes, results, padding):
    notes.write({"a.md": padding * 400 + "refund " + padding * 400})
    snippet = results("refund")[0]["snippet"]
    assert snippet[0] == snippet[-1] == "…"
    assert "refund" in snippet
    assert len(snippet) <= SNIPPET_CHARACTERS + 2


def test_a_line_is_cut_only_past_the_snippets_length(notes, results):
    line = "refund ".ljust(SNIPPET_CHARACTERS, "x")
    notes.write({"a.md": line, "b.md": line + "x"})
    assert [each["snippet"].endswith("…") for each in results("refund")] == [False, True]


def test_a_rare_word_counts_for_more(notes, found):
    notes.write({"a.md": "order\n", "b.md": "order\n", "c.md": "refund\n"})
    assert found("order refund")[0] == "c.md"


def test_words_in_one_section_beat_the_same_words_apart(notes, found):
    gap = filler(PASSAGE_TERMS)
    notes.write({"a.md": f"# X\nrefund {gap}\n# Y\nlate {gap}\n", "b.md": f"# X\nrefund {gap} late\n# Y\n{gap}\n"})
    assert found("refund late") == ["b.md", "a.md"]


@pytest.mark.parametrize(
    ("path", "start"),
    [("refunds/z.md", ""), ("z.md", "---\ntitle: Refunds\n---\n"), ("z.md", "---\ndescription: On refunds\n---\n")],
)
def test_a_match_in_the_path_title_or_description_counts(notes, results, path, start):
    notes.write({"a.md": TEXT, path: start + TEXT})
    parts = signals(results, "refund")
    assert list(parts) == [path, "a.md"]
    assert parts[path]["name"] > parts["a.md"]["name"] == 0


def test_a_relation_lifts_more_than_a_mention(notes, results):
    index = "---\nrelations:\n  parent: c.md\n---\n[one](b.md) [two](b.md)\n"
    notes.write({"a.md": TEXT, "b.md": TEXT, "c.md": TEXT, "index.md": index})
    parts = signals(results, "refund")
    assert list(parts) == ["c.md", "b.md", "a.md"]
    assert parts["a.md"]["links"] == 0


def test_recency_lifts_events_and_not_manuals(notes, results):
    dated = "---\ntype: {}\ndate: {}\n---\n" + TEXT
    notes.write(
        {
            "logs/2024-01-05.md": TEXT,
            "logs/2024-06-05.md": TEXT,
            "logs/2024-02-30.md": TEXT,
            "logs/manual.md": dated.format("manual", "2024-06-05"),
            "guide.md": "---\ndate: 2024-06-05\n---\n" + TEXT,
            "outage.md": dated.format("event", "2024-06-01"),
            "titled.md": "# 5 June 2024\n" + TEXT,
            "CHANGELOG.md": "# Changes\n## 2024-06-05\n## 2020-01-01\n" + TEXT,
        }
    )
    lifts = {path: parts["recency"] / parts["text"] for path, parts in signals(results, "refund").items()}
    assert lifts["logs/2024-06-05.md"] > lifts["outage.md"] > lifts["logs/2024-01-05.md"] > 0
    assert lifts["titled.md"] == pytest.approx(lifts["CHANGELOG.md"], abs=0.002) == 0.04
    assert lifts["guide.md"] == lifts["logs/manual.md"] == lifts["logs/2024-02-30.md"] == 0


def test_an_event_with_no_date_is_as_old_as_its_last_commit(notes, found, monkeypatch):
    for name, day in ("a", "2023-01-01"), ("b", "2024-01-01"):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        notes.commit({f"sessions/{name}.md": TEXT})
    assert found("refund") == ["sessions/b.md", "sessions/a.md"]
    notes.write({"sessions/c.md": TEXT})
    assert found("refund")[0] == "sessions/c.md"


def test_a_read_lifts_a_note_and_fades(notes, found, monkeypatch):
    notes.write({"a.md": TEXT, "b.md": TEXT, "c.md": TEXT})
    before = notes.snapshot()
    assert found("refund") == ["a.md", "b.md", "c.md"]
    then = time.time() - reads.HALF_LIFE_DAYS * 86_400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: then)
        reads.record_read(locate(), str(notes.root / "b.md"))
    reads.record_read(locate(), str(notes.root / "c.md"))
    reads.record_read(locate(), str(notes.root.parent / "outside.md"))
    assert reads.recent_reads(locate()) == pytest.approx({"b.md": 0.5, "c.md": 1}, abs=0.01)
    assert found("refund") == ["c.md", "b.md", "a.md"]
    assert notes.snapshot() == before


def test_the_record_of_reads_is_bounded_and_skips_what_it_cannot_read(notes):
    location = locate()
    for number in range(3 * reads.MOST_BYTES // 1000):
        reads.record_read(location, str(notes.root / f"{number:0200}/{'x/' * 400}a.md"))
    folder = notes.root / ".git/doc-check"
    assert reads.MOST_BYTES / 2 < sum(file.stat().st_size for file in folder.iterdir()) < reads.MOST_BYTES + 2000
    lines = ["{torn", "[]", *(json.dumps({"version": n, "path": f"{n}.md", "time": time.time()}) for n in (1, 2))]
    (folder / "reads.jsonl").write_text("\n".join(lines))
    (folder / "reads.old.jsonl").unlink()
    assert list(reads.recent_reads(location)) == ["1.md"]


def test_no_lift_makes_a_poor_match_win(notes, results):
    popular = "logs/2024-01-01.md"
    notes.write({f"{n}.md": f"[log]({popular})" for n in range(30)})
    notes.write({popular: "A refund is late.\n", "best.md": "A refund is late by a week.\n"})
    for _ in range(30):
        reads.record_read(locate(), str(notes.root / popular))
    parts = signals(results, "late refund week")
    assert list(parts) == ["best.md", popular]
    for signal, most in ("links", 0.06), ("use", 0.15):
        assert 0.8 * most < parts[popular][signal] / parts[popular]["text"] < most


def test_a_superseded_note_is_kept_at_half_and_names_the_last_successor(notes, results):
    notes.write(
        {"a.md": TEXT, "b.md": TEXT, "v2.md": "---\nsupersedes: a.md\nsuperseded-by: v3.md\n---\n", "v3.md": ""}
    )
    live, old = results("refund", "--explain")
    assert (old["path"], old["superseded"], old["superseded_by"]) == ("a.md", True, ["v3.md"])
    assert old["score"] == pytest.approx(live["score"] / 2, abs=0.001)
    assert sum(old["signals"].values()) == pytest.approx(old["score"], abs=0.001)
    assert (live["superseded"], live["superseded_by"]) == (False, [])


@pytest.mark.parametrize(
    ("fields", "marks"),
    [
        ("source: a call\nunverified: true", ["a call", True, None]),
        ("sources: [a, b]\nunverified: false", ["a, b", False, None]),
        ("metadata:\n  unverified: the figures", [None, True, "the figures"]),
        ("status: unverified", [None, True, None]),
    ],
)
def test_marks_come_from_the_frontmatter(notes, results, fields, marks):
    notes.write({"a.md": f"---\n{fields}\n---\n{TEXT}"})
    [result] = results("refund")
    assert [result[key] for key in ("source", "unverified", "unverified_reason")] == marks


def test_the_limit_may_pass_the_usual_number_of_candidates(notes, found):
    notes.write({f"{n}.md": TEXT for n in range(CANDIDATES + 2)})
    limits = [1, CANDIDATES + 1, 10**30]
    assert [len(found("refund", "--limit", str(limit))) for limit in limits] == [1, CANDIDATES + 1, CANDIDATES + 2]
    assert len(found("refund")) == 10
