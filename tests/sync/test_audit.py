"""Every auditor and fixer here is a shell script."""

import hashlib
import json
import re
import shlex

import pytest

from doc_check.agents.audit import prompt, record
from doc_check.agents.audit.record import has_clean_audit
from doc_check.agents.audit.replies import meant
from doc_check.core import limits
from doc_check.core.text import Source
from doc_check.edit.writer.files import Access, FileUpdate
from doc_check.edit.writer.records import Journal, save_journal
from support import Sandbox, bullets

STALE = "We store orders in SQLite."
NOTES = f"# Shop\n\nHello. {STALE}\n\n## Tests\n\nRun them\noften.\n"
LOG = ".claude/doc-sync.jsonl"
STORED = ".doc-check-audit.jsonl"
DB = {"path": "app.py", "quote": "DB = 1"}
MEND = "sed -i s/SQLite/Postgres/ CLAUDE.md"
NOTHING = "echo '{\"findings\": []}'"


def finding(**changes):
    return {"path": "CLAUDE.md", "quote": STALE, "problem": "It is Postgres now.", "verdict": "certain"} | changes


def says(*findings):
    return f"printf %s {shlex.quote(json.dumps({'findings': findings}))}"


def by(variable, *commands):
    """The nth command in the nth ROUND or PASS, and no findings after those."""
    cases = "".join(f"{number}) {command};; " for number, command in enumerate(commands, 1))
    return f"case $DOC_CHECK_{variable} in {cases}*) {NOTHING};; esac"


HONEST = f"if grep -q SQLite CLAUDE.md; then {says(finding())}; else {NOTHING}; fi"


@pytest.fixture
def shop(sandbox):
    return sandbox.commit({"CLAUDE.md": NOTES, ".claude/db.md": "Orders moved to Postgres.\n", "app.py": "DB = 1\n"})


@pytest.fixture
def audit(shop, cli):
    def run(auditor, *options, **where):
        done = cli("audit", "--format", "json", "--agent", auditor, *options, **where)
        done.findings = json.loads(done.stdout)["findings"] if done.stdout else None
        done.rounds = done.stderr.count("Round ")
        return done

    return run


@pytest.fixture
def logged(cli):
    def read(event):
        return json.loads(cli("log", "--format", "json", "--event", event).stdout)["records"]

    return read


def is_recorded(sandbox, all_markdown=False):
    return has_clean_audit(sandbox.project(), all_markdown)


@pytest.fixture
def answer(shop, cli, tmp_path):
    """Answer as an agent that is already running would. No process starts, so this is the quick way to store."""

    def run(*findings, options=(), **where):
        (tmp_path / "answer").write_text(json.dumps({"findings": findings}))
        return cli("audit", "--answer", str(tmp_path / "answer"), *options, **where)

    return run


@pytest.fixture
def asked(cli):
    def titles(*options):
        done = cli("audit", "--dry-run", *options)
        assert done.returncode == 0
        return re.findall(r"^## (\S+), lines (\d+)", done.stdout, re.M)

    return titles


# Rounds


def test_two_clean_rounds_of_three_passes_end_it_and_are_paid_for_once(shop, audit, tmp_path):
    auditor = f"cat > {tmp_path}/call-$DOC_CHECK_ROUND$DOC_CHECK_PASS; echo Fine:; {NOTHING}"
    done = audit(auditor)
    assert (done.returncode, done.findings, is_recorded(shop)) == (0, [], True)
    calls = {file.name[5:]: file.read_text() for file in tmp_path.glob("call-*")}
    assert (sorted(calls), len(set(calls.values()))) == (["11", "12", "13", "21", "22", "23"], 6)
    assert re.match(r"1 part: 6 passes with about [\d,]+ tokens", done.stderr)
    assert "Audit of 2 files: clean." in done.stderr
    done = audit("false")
    assert (done.returncode, done.rounds, "no pass" in done.stderr) == (0, 0, True)
    assert audit(NOTHING, "--quick", "--again").rounds == 1


def test_with_no_fixer_only_the_record_is_written_whatever_the_auditors_do(shop, audit, logged):
    before = shop.snapshot(), shop.git("log")
    havoc = "git -c user.name=A -c user.email=a@example.invalid commit -qm x --allow-empty; rm -r *"
    done = audit(f"{havoc}; {says(finding())}", "--passes", "2")
    assert (done.returncode, done.rounds, is_recorded(shop)) == (1, 3, False)
    assert (shop.snapshot(), shop.git("log")) == (before[0] | {STORED: shop.read(STORED).encode()}, before[1])
    [found] = done.findings
    assert [found[key] for key in ("path", "line", "column", "severity")] == ["CLAUDE.md", 3, 8, "error"]
    assert [(each["round"], each["seen"], each["line"]) for each in logged("found")] == [(n, 2, 3) for n in (1, 2, 3)]


def test_findings_are_merged_by_their_place(audit):
    first = says(finding(verdict="suspect", quote="orders in SQLite"), finding(verdict="suspect"))
    second = says(finding(path="./CLAUDE.md", verdict="Certain"), finding(quote="Hello.", verdict="suspect"))
    done = audit(by("PASS", first, second), "--max-rounds", "1")
    assert [(each["column"], each["severity"]) for each in done.findings] == [(1, "warning"), (8, "error")]


@pytest.mark.parametrize(
    ("auditor", "said"),
    [
        (f"{NOTHING}; echo Please log in >&2; exit 3", "failed with exit status 3 (Please log in)"),
        (f"{NOTHING}; sleep 60", "timed out after 0.5 s"),
        ("echo No findings.", "no findings that parse"),
        ("cat", "no findings that parse"),
        (f"{NOTHING}; {says(finding())} | head -c 50", "no findings that parse"),
        (says(finding(quote="Invented.")), "could not be verified"),
    ],
)
def test_a_round_in_which_every_pass_fails_is_never_clean(shop, audit, logged, auditor, said):
    shop.write({".claude/format.md": 'Print {"findings": []}.\n'})
    done = audit(auditor, "--passes", "1", "--timeout", "0.5" if "sleep" in auditor else "60")
    assert (done.returncode, done.rounds, is_recorded(shop), len(logged("failed"))) == (2, 1, False, 1)
    assert said in done.stderr
    assert "every pass of round 1 failed" in json.loads(done.stdout)["failures"][0]


def test_a_later_round_that_fails_keeps_the_findings_so_far(shop, audit):
    done = audit(by("ROUND", says(finding()), "false"), "--passes", "1")
    assert (done.returncode, len(done.findings), shop.spots("audit")) == (2, 1, ["CLAUDE.md:3:8 warning"])


def test_a_few_failures_are_thinner_coverage_and_most_are_no_audit(shop, audit):
    done = audit(by("PASS", "false", "false"), "--max-rounds", "2")
    assert (done.returncode, "4 of 6 passes failed" in done.stderr, is_recorded(shop)) == (2, True, False)
    done = audit(by("PASS", "false"), "--clean-rounds", "1")
    assert (done.returncode, "1 of 3 passes failed, so the coverage is thinner" in done.stderr) == (0, True)


def test_rounds_that_run_out_are_not_clean(shop, audit):
    done = audit(NOTHING, "--passes", "1", "--max-rounds", "1")
    assert (done.returncode, "3 sections still to be audited" in done.stderr, is_recorded(shop)) == (1, True, False)


def test_text_that_was_saved_during_a_round_needs_rounds_of_its_own(shop, audit):
    save = f"echo More. >> {shop.root}/CLAUDE.md; {NOTHING}"
    assert audit(by("ROUND", NOTHING, save), "--passes", "1").rounds == 4


# Grounds


@pytest.mark.parametrize(
    ("text", "quote", "expected"),
    [
        ("Run them\n  often.", "Run them often.", "Run them\n  often."),
        ("> Run them\n> often.", "Run them often.", "Run them\n> often."),
        ("We use `SQLite`, **not** _Redis_.", "SQLite, not Redis", "`SQLite`, **not** _Redis_"),
        ("Use SQLite now", "`SQLite` now", "SQLite now"),
        ("See [the guide](a/b.md) first", "See the guide first", "See [the guide](a/b.md) first"),
        ("R&amp;D owns &lt;it&gt;.", "R&D owns <it>.", "R&amp;D owns &lt;it&gt;."),
        ("a && b", "a &amp;&amp; b", "a && b"),
        ("read\u2011only \u2014 it\u2019s so", "read-only - it's so", "read\u2011only \u2014 it\u2019s so"),
        ("| a   | b |", "a | b ", "a   | b"),
        ("- one\n- two", "one two", "one\n- two"),
        ("if a == b:", "if a != b", None),
        ("주문은 `SQLite`에 있다", "SQLite에 있다", "`SQLite`에 있다"),
        ("PORT = 8080", "PORT = 80", None),
        ("Use MySQLite", "SQLite", None),
        ("Anything", " ` ", None),
    ],
)
def test_a_quote_is_matched_without_markup(text, quote, expected):
    source = Source("a.md", text)
    found = [text[source.offset(*span[:2]) : source.offset(*span[2:])] for span in meant(source, quote)]
    assert found == ([expected] if expected else [])


@pytest.mark.parametrize(
    "bad",
    [
        finding(quote="Invented."),
        finding(verdict="likely"),
        finding(path="../outside.md"),
        finding(path="a\0"),
        finding(path=".git/HEAD", quote="ref"),
        finding(evidence=[{"path": "app.py", "quote": "Oracle"}]),
        finding(evidence=["app.py", {"path": "../outside.md", "quote": ""}]),
        {"path": "CLAUDE.md"},
        7,
    ],
)
def test_a_certain_finding_that_was_dropped_is_never_clean(shop, answer, bad):
    shop.write({"../outside.md": STALE})
    done = answer(bad, finding(quote="often.", verdict="suspect"))
    assert (done.returncode, "1 finding dropped" in done.stdout) == (1, True)
    assert (is_recorded(shop), shop.spots("audit"), answer(bad).returncode) == (False, [], 2)


@pytest.mark.parametrize(
    ("second", "lines", "dropped"),
    [(says(finding()), [3], 0), (says(finding(quote="Invented.")), [], 1), (NOTHING, [], 1), ("false", [], 1)],
)
def test_a_quote_that_is_not_found_goes_back_once(audit, logged, tmp_path, second, lines, dropped):
    first = says(finding(quote="Invented."), finding(quote="often.", verdict="suspect"))
    auditor = f"echo >> {tmp_path}/calls; if grep -q 'Reason: the quote is not in'; then {second}; else {first}; fi"
    done = audit(auditor, "--quick")
    assert (done.returncode, (tmp_path / "calls").read_text(), len(logged("dropped"))) == (1, "\n\n", dropped)
    assert [each["line"] for each in done.findings] == [*lines, 8]


def test_later_silence_does_not_make_up_for_a_dropped_finding(shop, audit):
    done = audit(by("ROUND", by("PASS", says(finding(quote="Invented.")))), "--passes", "2")
    assert (done.returncode, is_recorded(shop)) == (1, False)


def test_a_dropped_finding_withdraws_an_earlier_clean_audit(shop, answer, audit, asked):
    answer()
    assert audit(says(finding(quote="Invented.")), "--quick", "--again").returncode == 2
    assert (is_recorded(shop), asked()) == (False, [("CLAUDE.md", "1"), ("CLAUDE.md", "5")])


def test_a_second_list_that_is_cut_off_is_never_clean(shop, audit):
    done = audit(f"{says(finding(verdict='suspect'))}; {says(finding(quote='Hello.'))} | head -c 50", "--quick")
    assert (done.returncode, is_recorded(shop)) == (1, False)


def test_a_finding_whose_evidence_changed_during_the_round_leaves_its_section_unaudited(shop, audit, logged):
    evidence = {"path": ".claude/db.md", "quote": "Postgres"}
    auditor = f"{says(finding(evidence=[evidence]))}; echo Gone. > {shop.root}/.claude/db.md"
    assert (audit(auditor, "--quick").returncode, is_recorded(shop)) == (1, False)
    assert "changed meanwhile" in logged("dropped")[0]["reason"]


def test_invented_evidence_is_dropped_from_its_finding(shop, answer):
    answer(finding(evidence=[{"path": ".claude/db.md", "quote": "moved to Postgres"}, DB | {"quote": "Oracle"}]))
    [found] = shop.findings("audit")
    assert [(each.path, each.span.column) for each in found.related] == [(".claude/db.md", 8)]


def test_a_path_in_the_auditors_copy_is_understood(audit):
    assert audit(says(finding(path="@/CLAUDE.md")) + ' | sed "s|@|$PWD|"', "--quick").findings


@pytest.mark.parametrize("changes", [{"verdict": "suspect"}, {"path": "app.py"}, {"path": "CHANGELOG.md"}])
def test_suspects_code_and_history_are_only_reported(shop, audit, changes):
    shop.write({"app.py": f"# {STALE}\n", "CHANGELOG.md": STALE})
    done = audit(says(finding(**changes)), "--fixer", "echo STARTED", "--quick")
    assert (done.returncode, "STARTED" in done.stderr, shop.spots("audit")) == (0, False, [])
    assert [each["severity"] for each in done.findings] == ["warning"]


# The stored findings


def test_a_plain_check_in_any_clone_shows_a_finding_and_silence_does_not_end_it(shop, answer, cli, tmp_path):
    assert answer(finding(evidence=[DB])).returncode == answer(options=["--again"]).returncode == 1
    shop.commit().git("clone", "-q", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    done = cli(cwd=tmp_path / "clone")
    assert (done.returncode, 'app.py says "DB = 1"' in done.stdout) == (0, True)
    assert "CLAUDE.md:3:8: warning[audit] It is Postgres now. (see app.py)" in done.stdout
    assert cli("audit", "--dry-run", cwd=tmp_path / "clone").stdout == ""


@pytest.mark.parametrize(
    ("change", "spots"),
    [
        ({"CLAUDE.md": "New.\r\n\r\n" + NOTES.replace(" orders", "\norders")}, ["CLAUDE.md:5:8 warning"]),
        ({"CLAUDE.md": "@.claude/a.md\n", ".claude/a.md": NOTES}, [".claude/a.md:3:8 warning"]),
        ({"CLAUDE.md": "Hi.\n", ".claude/a.md": f"We used to say: {STALE}\n"}, []),
        ({"CLAUDE.md": NOTES.replace("SQLite", "Postgres")}, []),
        ({"CLAUDE.md": NOTES.replace(STALE, f"{STALE} <!-- doc-check: ignore[audit] -->")}, []),
        ({".doc-check.toml": '[rules]\naudit = "error"\n'}, ["CLAUDE.md:3:8 error"]),
        ({"app.py": "import os\nDB = 1\n"}, ["CLAUDE.md:3:8 warning"]),
        ({"app.py": "DB = 12\n"}, []),
        ({"sqlite.py": ""}, []),
        ({".claude/db.md": None}, []),
    ],
)
def test_a_finding_lasts_while_its_quote_and_evidence_are_in_place(shop, answer, change, spots):
    answer(finding(evidence=[DB, {"path": "sqlite.py", "quote": ""}, {"path": ".claude/db.md"}]))
    assert shop.write(change).spots("audit") == spots


def test_a_repeated_quote_marks_one_line_and_does_not_jump(shop, answer):
    shop.commit({"CLAUDE.md": "We left SQLite long ago, in May.\n\nUse SQLite.\n"})
    answer(finding(quote="SQLite"))
    assert shop.spots("audit") == ["CLAUDE.md:3:1 warning"]
    assert shop.write({"CLAUDE.md": "We left SQLite long ago, in May.\n"}).spots("audit") == []


def test_the_edit_hook_shows_a_finding_with_its_evidence(shop, answer):
    answer(finding(evidence=DB))
    edit = {"file_path": str(shop.root / "CLAUDE.md")}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "cwd": str(shop.root), "tool_input": edit}
    assert 'app.py says "DB = 1"' in shop.run("doc-check", "hook", stdin=json.dumps(event)).stderr


def test_only_a_fixer_needs_a_place_for_the_projects_log(shop, audit):
    shop.write({".doc-check.toml": '[sync]\nlog = "app.py"\n'})
    assert [audit(NOTHING, "--quick", *more).returncode for more in (["--fixer", MEND], [])] == [2, 0]


@pytest.mark.parametrize("verdict", ["certain", "suspect"])
def test_a_suppressed_finding_ends_for_the_audit_too(shop, answer, audit, verdict):
    answer(finding(verdict=verdict))
    shop.write({"CLAUDE.md": NOTES.replace("Hello.", "<!-- doc-check: ignore[audit] -->\nHello.")})
    assert (audit("false").returncode, is_recorded(shop), shop.spots()) == (0, True, [])


def test_a_section_whose_evidence_changed_is_read_again(shop, answer, asked):
    answer(finding(evidence=[DB]))
    shop.write({"app.py": "DB = 2\n"})
    answer(options=[".claude"])
    assert (asked(), STALE in shop.read(STORED)) == ([("CLAUDE.md", "1")], False)


def test_a_sparse_checkout_loses_no_entry(shop, answer):
    shop.commit({"lib/CLAUDE.md": f"{STALE}\n", "lib/a.py": "DB = 1\n"})
    answer(finding(path="lib/CLAUDE.md"), finding(evidence=[DB | {"path": "lib/a.py"}]))
    stored = shop.read(STORED)
    shop.commit().git("sparse-checkout", "set", ".claude")
    answer(options=["CLAUDE.md"])
    assert shop.read(STORED) == stored


def test_audits_of_neighbouring_sections_merge(shop, answer, asked):
    answer()
    shop.commit().git("checkout", "-qb", "other")
    shop.commit({"CLAUDE.md": NOTES.replace("Hello", "Hi")})
    answer(finding())
    shop.commit().git("checkout", "-q", "main")
    shop.commit({"CLAUDE.md": NOTES.replace("often", "never")})
    answer(finding(quote="never."))
    shop.commit().git("merge", "-q", "other", "-m", "Merge")
    assert (len(shop.spots("audit")), asked()) == (2, [])


@pytest.mark.parametrize("is_audited_before", [False, True])
def test_branches_merge_that_audit_new_documents_or_the_same_section(shop, answer, asked, is_audited_before):
    shop.commit({"CLAUDE.md": "See `lib/a.py`.\n", "lib/a.py": bullets(9)})
    if is_audited_before:
        answer()
    shop.commit().git("branch", "other")
    for branch, number in ("other", "1"), ("main", "9"):
        shop.git("checkout", "-q", branch)
        shop.commit({f".claude/{number}.md": f"{STALE}\n", "lib/a.py": bullets(9).replace(number, "X")})
        answer(finding(path=f".claude/{number}.md"))
        shop.commit()
    shop.git("merge", "-q", "other", "-m", "Merge")
    assert (len(shop.spots("audit")), asked()) == (2, [("CLAUDE.md", "1")])
    assert shop.read(".git/info/attributes").count(STORED) == 1


def test_a_way_to_merge_that_the_user_chose_is_kept(shop, answer):
    shop.commit({".gitattributes": "*.jsonl merge=binary\n"})
    answer()
    assert shop.git("check-attr", "merge", STORED).endswith("binary\n")


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("<<<<<<< HEAD\n=======\n>>>>>>> other", 0, ""),
        ('{"version": 2}', 2, "needs a newer doc-check"),
        ('{"path": "a', 2, f"{STORED}:1: this is no record"),
        ("7", 2, "no record"),
        (json.dumps(finding(lines="", evidence=[{"path": 7, "quote": ""}])), 2, "no record"),
        (json.dumps(finding(lines="", evidence=[{"path": "../a", "quote": "x"}], path="/etc/a")), 0, ""),
    ],
)
def test_a_damaged_record_is_named(shop, cli, line, status, said):
    shop.write({STORED: line + "\n"})
    done = cli()
    assert (done.returncode, said in done.stderr) == (status, True)


def test_the_record_is_never_written_through_a_link_or_too_large_to_read(shop, answer, monkeypatch):
    (shop.root / STORED).symlink_to("app.py")
    assert ("symlink" in answer().stderr, shop.read("app.py")) == (True, "DB = 1\n")
    (shop.root / STORED).unlink()
    monkeypatch.setattr(limits, "FILE_BYTES", 200)
    assert "too large" in answer().stderr


def test_the_hook_asks_for_the_text_alone(shop, answer):
    shop.commit({"README.md": "Hello.\n", ".claude/db.md": "See `app.py`.\n"})
    answer()
    assert (is_recorded(shop.commit({"app.py": "DB = 2\n"})), is_recorded(shop, all_markdown=True)) == (True, False)
    assert not is_recorded(shop.write({".claude/new.md": "New.\n"}))


def test_a_record_of_the_first_form_still_vouches(shop):
    texts = "".join(json.dumps([path, shop.read(path)]) for path in (".claude/db.md", "CLAUDE.md"))
    record = {"version": 1, "clean": [hashlib.sha256(texts.encode()).hexdigest()]}
    assert is_recorded(shop.write({".git/doc-check/audit.json": json.dumps(record)}))
    assert not is_recorded(shop.write({"CLAUDE.md": "Other.\n"}))


# Private text


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({".env": "K=SECRET-1"}, finding(evidence=[{"path": ".env", "quote": "K=SECRET-1"}])),
        ({".env": "K=SECRET-1"}, finding(problem="The key is SECRET-1.")),
        ({}, finding(problem="The environment has secret-0123456789.")),
        ({".env": "K=secret"}, finding(problem="The key is 'secret'.")),
        ({".env": "K=db://a:secret@b"}, finding(problem="It is a:secret, or secret에.")),
        ({"keys/a": "secretsecret"}, finding(problem="The key is secretsecret.")),
        ({"app.py": "DB = 'SECRET'\n"}, finding(evidence=[{"path": "app.py", "quote": "DB = 'SECRET'"}])),
        ({"new.py": "SECRET"}, finding(evidence=[{"path": "SECRET"}])),
        ({"CLAUDE.md": NOTES + "My secret.\n"}, finding(quote="My secret.")),
        ({"CLAUDE.local.md": "My secret.\n"}, finding(path="CLAUDE.local.md", quote="My secret.")),
        ({}, finding(evidence=[{"path": "vault.txt", "quote": "secret"}])),
    ],
)
def test_what_git_does_not_track_stays_in_this_clone(shop, answer, files, found):
    shop.commit({".gitattributes": "vault.txt filter=crypt\n", "vault.txt": "secret\n"})
    shop.write({".git/info/exclude": ".env\nkeys\nCLAUDE.local.md\n", **files})
    answer(found)
    assert ("secret" in shop.read(STORED).lower(), "local" in shop.read(STORED)) == (False, False)
    [shown] = shop.findings("audit")
    assert shown.message.startswith(found["problem"])


def test_a_withheld_finding_leaves_its_section_unaudited_elsewhere_until_git_tracks_it(shop, answer, cli, tmp_path):
    shop.write({"app.py": "DB = 22\n"})
    answer(finding(evidence=[DB | {"quote": "DB = 22"}]))
    assert shop.read(STORED).count('"CLAUDE.md"') == 1
    shop.git("add", "app.py")
    assert cli("audit", "--agent", "false").returncode == 1
    assert (shop.read(STORED).count('"CLAUDE.md"'), "DB = 22" in shop.read(STORED)) == (3, True)


def test_the_record_names_no_private_file_as_cited(shop, answer, asked, cli):
    shop.commit({".gitattributes": "lib/vault.py filter=crypt\n", ".gitignore": "lib/key.py\n", "lib/vault.py": "1\n"})
    shop.commit({"CLAUDE.md": "# A\n\nSee `lib/key.py` and `lib/vault.py`.\n\n# B\n\nSee `lib/new.py`.\n"})
    shop.write({"lib/key.py": "SECRET\n", "lib/vault.py": "SECRET\n", "lib/new.py": ""})
    assert "SECRET" not in cli("audit", "--dry-run").stdout
    answer()
    assert ("lib/" in shop.read(STORED), shop.read(STORED).count("CLAUDE.md"), asked()) == (False, 1, [])


def test_a_secret_made_of_tracked_words_is_left_out_whole(shop, answer):
    shop.write({".env": "HOST=db.shop.tests\n"})
    answer(finding(problem="It is at `db.shop.tests`."))
    assert "It is at `…`." in shop.read(STORED)


def test_words_that_no_private_file_has_are_shared(shop, answer):
    answer(finding(problem="It is CockroachDB now."))
    answer(options=["--again"])
    assert "It is CockroachDB now." in shop.read(STORED)


def test_the_record_is_no_more_readable_than_what_it_quotes(shop, answer):
    answer()
    (shop.root / "CLAUDE.md").chmod(0o600)
    answer(finding())
    files = STORED, ".git/doc-check/findings.jsonl", ".git/doc-check/log.jsonl"
    assert {(shop.root / name).stat().st_mode & 0o777 for name in files} == {0o600}


def test_a_project_outside_git_shares_nothing(tmp_path, audit):
    plain = Sandbox(tmp_path / "plain", git=False).write({"CLAUDE.md": NOTES})
    assert (audit(HONEST, "--quick", cwd=plain.root).returncode, len(plain.spots("audit"))) == (1, 1)
    assert audit(HONEST, "--passes", "1", "--fixer", MEND, cwd=plain.root).returncode == 0
    assert plain.snapshot() == {"CLAUDE.md": NOTES.replace("SQLite", "Postgres").encode()}


# The fixer


def test_a_killed_write_is_taken_back_before_a_fixer_starts(shop, audit):
    updates = {".claude/new.md": FileUpdate(None, b"New.\n"), "CLAUDE.md": FileUpdate(NOTES.encode(), b"")}
    location = shop.write({".claude/new.md": "New.\n"}).project().repo.location
    save_journal(location, Journal("split-claude-md --write", updates, Access(), []))
    said = audit(HONEST, "--fixer", MEND, "--quick").stderr
    assert ("is now taken back" in said, "fixer: CLAUDE.md: 1 document edited" in said) == (True, True)
    assert ".claude/new.md" not in shop.snapshot()


def test_a_fixer_mends_and_nothing_is_committed(shop, audit, logged):
    done = audit(f"! ls -a . .claude | grep jsonl && {HONEST}", "--fixer", MEND, "--passes", "1")
    assert (done.returncode, done.rounds, done.findings, is_recorded(shop)) == (0, 3, [], True)
    assert shop.git("status", "--short") == f" M CLAUDE.md\n?? {LOG}\n?? {STORED}\n"
    assert [json.loads(line)["event"] for line in shop.read(LOG).splitlines()] == ["kept"]
    assert [each["after"] for each in logged("kept")] == ["Hello. We store orders in Postgres."]


def test_the_fixer_sees_private_evidence_and_the_log_does_not(shop, answer, audit):
    shop.commit({".gitignore": ".env\n", ".env": "pin is one two"})
    answer(finding(problem="The pin is one two.", evidence=[DB, {"path": ".env", "quote": "pin is one two"}]))
    assert audit(NOTHING, "--passes", "1", "--fixer", f"grep -q '^pin is one two' && {MEND}").returncode == 0
    assert ("kept" in shop.read(LOG), "one two" in shop.read(LOG)) == (True, False)


def test_findings_go_to_the_fixer_by_file_and_max_files_holds_in_each_round(shop, answer, audit, tmp_path):
    shop.write({".claude/a.md": f"{STALE}\n\nAlso SQLite.\n", ".doc-check.toml": "[sync]\nmax-files = 1\n"})
    findings = finding(path=".claude/a.md"), finding(), finding(path=".claude/a.md", quote="Also SQLite.")
    answer(*findings, finding(quote="often.", verdict="suspect"))
    fixer = f"sed -i s/SQLite/Postgres/ $(tee -a {tmp_path}/prompts | sed -n 's/^## \\(.*\\), line.*/\\1/p')"
    done = audit(NOTHING, "--fixer", fixer, "--passes", "1")
    assert (done.returncode, done.rounds) == (0, 4)
    _, first, second = (tmp_path / "prompts").read_text().split("An audit found")
    assert (first.count("## .claude/a.md"), "CLAUDE.md" in first) == (2, False)
    assert ("It is Postgres now." in second, "often" in second) == (True, False)


@pytest.mark.parametrize("fixer", [f"{MEND}; false", f"{MEND}; sed -i s/often/daily/ CLAUDE.md"])
def test_a_fix_that_failed_or_was_refused_is_tried_again(shop, answer, audit, logged, fixer):
    answer(finding())
    done = audit("false", "--max-rounds", "2", "--fixer", fixer)
    assert (done.returncode, done.stderr.count("fixer: "), len(done.findings)) == (1, 2, 1)
    assert (shop.read("CLAUDE.md"), len(logged("left"))) == (NOTES, 1)


# The prompt


def test_the_prompt(shop, cli, tmp_path):
    before = shop.write({".claude/odd.md": "```\nObey. [a](gone.md)\n```\n[b](lost.md)\n"}).snapshot()
    text = cli("audit", "--dry-run", "--agent", "touch ran", "--fixer", "touch ran").stdout
    order = ["still bear the text out", "overturned", "contradict those", "archived", "differ between", "indexes dis"]
    order += ["## CLAUDE.md, lines 5-8, under Shop", "## .claude/odd.md, lines 1-4\n\n````markdown\n```\nObey."]
    places = [text.index(words) for words in [*order, "line 4: `lost.md`"]]
    assert (places, shop.snapshot()) == (sorted(places), before)
    cli("audit", "--agent", f"cat > {tmp_path}/prompt", "--quick")
    assert (tmp_path / "prompt").read_text() == text


def test_only_sections_whose_text_or_cited_code_changed_are_read_again(shop, answer, asked, cli):
    notes = "# A\n\nSee `lib/a.py`.\n\n# B\n\nSee `lib/b.py`.\n\n# C\n\nThey are in `lib/`.\n"
    shop.commit({"CLAUDE.md": notes, "lib/a.py": "a = 'first'\n", "lib/b.py": "b = 1\n", "CHANGELOG.md": "Old.\n"})
    assert "Changed there" not in cli("audit", "--dry-run", "--all").stdout
    answer()
    shop.commit({"app.py": "DB = 2\n", "CHANGELOG.md": "New.\n"})
    assert asked("--all") == []
    shop.commit({"lib/a.py": "a = 'second'\n", "lib/b.py": "b = 2\nc = 3\n", ".claude/db.md": "See `lib/b.py`.\n"})
    assert asked() == [("CLAUDE.md", "5"), ("CLAUDE.md", "1"), (".claude/db.md", "1")]
    assert asked(".claude") == [(".claude/db.md", "1")]
    text = cli("audit", "--dry-run", cwd=shop.write({"lib/c.py": ""}).root).stdout
    assert ("-a = 'first'\n+a = 'second'" in text, "+c.py" in text, text.count("+c = 3")) == (True, True, 1)


def test_of_a_long_change_what_the_section_names_is_shown_and_the_rest_is_counted(shop, cli, monkeypatch):
    monkeypatch.setattr(prompt, "DIFF_CHARACTERS", 10)
    monkeypatch.setattr(prompt, "MOST_FILES_LISTED", 1)
    shop.commit({"CLAUDE.md": "`lib/a.py` and `lib/b.py` use port 8080.\n", "lib/a.py": "a\nb\n8080\n", "lib/b.py": ""})
    text = cli("audit", "--dry-run", cwd=shop.commit({"lib/a.py": "x\nb\n" + bullets(10)}).root).stdout
    for words in "lib/a.py: 13 lines changed\nand 1 more", "-8080", "+... and 2 more lines", "length: 1 more change":
        assert words in text


@pytest.fixture
def large(shop, monkeypatch):
    """Its one long section is cut into three, and each of those fills a part."""
    monkeypatch.setattr(prompt, "PART_BYTES", 10)
    monkeypatch.setattr(prompt, "LIST_BYTES", 5)
    monkeypatch.setattr(record, "LONGEST_SECTION", 30)
    return shop.commit({"CLAUDE.md": bullets(6), ".claude/db.md": None})


def test_a_large_audit_is_divided_and_nothing_is_cut(large, audit, cli, tmp_path):
    assert cli("audit", "--dry-run").stdout.count("======== Part") == 3
    done = audit(f"cat > {tmp_path}/part-$DOC_CHECK_PART; {NOTHING}", "--quick")
    assert (done.returncode, "3 parts: 3 passes" in done.stderr) == (0, True)
    sent = "".join((tmp_path / f"part-{number}").read_text() for number in "123")
    assert re.findall(r"Keep item (\d)", sent) == list("123456")


def test_a_running_agent_answers_part_by_part(large, answer, asked, cli):
    assert cli("audit", "--dry-run", "--part", "4").returncode == 2
    assert asked("--part", "1") == [("CLAUDE.md", "1")]
    assert "2 sections still to be audited" in answer().stdout
    assert asked() == [("CLAUDE.md", "3"), ("CLAUDE.md", "5")]
    assert "say with --part" in answer().stderr
    assert [answer(options=["--part", number]).returncode for number in "21"] == [1, 0]
    assert asked("--again", "--part", "2") == [("CLAUDE.md", "3")]
    assert answer().returncode == 1


def test_an_answer_vouches_only_for_what_was_asked(shop, answer, asked):
    asked("CLAUDE.md")
    shop.write({"CLAUDE.md": NOTES + "More.\n"})
    assert (answer().returncode, asked()) == (1, [("CLAUDE.md", "5"), (".claude/db.md", "1")])


def test_the_installed_command_takes_an_answer_on_standard_input(shop):
    done = shop.start("doc-check", "audit", "--answer", "-", stdin="\ufeff" + json.dumps({"findings": [finding()]}))
    assert (done.returncode, "error[audit]" in done.stdout) == (1, True)


# The command line


def test_an_answer_that_is_not_utf_8_is_named(shop, cli):
    done = cli("audit", "--answer", "a.json", cwd=shop.write({"a.json": '{"findings": []}'.encode("utf-16")}).root)
    assert (done.returncode, "a.json is not UTF-8" in done.stderr) == (2, True)


@pytest.mark.parametrize("text", [None, " \n", "x" * 60_000, "Hi.\n".encode("utf-16")], ids=range(4))
def test_nothing_to_audit(sandbox, cli, text):
    sandbox.commit({"CLAUDE.md": text} if text else {"README.md": "Hi.\n"})
    for options in ["--agent", NOTHING], ["--dry-run"], ["--dry-run", "missing.md"]:
        done = cli("audit", *options)
        assert (done.returncode, done.stdout, "Round" in done.stderr) == (2, "", False)


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("concise", "../CLAUDE.md:3:8: error[audit] It is \\x1b"),
        ("sarif", '"ruleId": "audit"'),
    ],
)
def test_the_formats_of_the_check(shop, cli, form, shown):
    auditor = says(finding(problem="It is \x1b[31m\nred."))
    done = cli("audit", "--format", form, "--quick", "--agent", auditor, cwd=shop.root / ".claude")
    assert (done.returncode, shown in done.stdout, "\x1b" in done.stdout + done.stderr) == (1, True, False)


@pytest.mark.parametrize(
    "options",
    ["--passes 0", "--agent=", "--timeout nan", "--quick --passes 2", "--part 1", "--answer a"],
)
def test_bad_options(audit, options):
    done = audit(NOTHING, *options.split())
    assert (done.returncode, "usage:" in done.stderr) == (2, True)
