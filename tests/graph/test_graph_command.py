import json
import os
import shutil
import subprocess
import sys
from threading import Timer

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.frontend.cli.graph import MOST_LISTED, main
from graph.sample_wiki import sample_wiki
from support import SCRIPTS

CONFIG = 'include = ["wiki/**"]\n[graph]\nrelations = ["supersedes"]\nhub-percent = 60\n'
FILES = {
    ".doc-check.toml": CONFIG + '[graph.standalone]\nlogs = ["wiki/logs/**"]\n',
    "CLAUDE.md": "# Shop\n\n@wiki/v2.md\n",
    "wiki/v1.md": "Old\n",
    "wiki/v2.md": "---\nsupersedes: v1.md\n---\nNew\n",
    "wiki/logs/1.md": "x\n",
    "wiki/lost.md": "x\n",
}


@pytest.fixture
def wiki(sandbox, monkeypatch):
    monkeypatch.chdir(sandbox.root)
    return sandbox.write(FILES)


def record(capsys, *arguments):
    assert main(["--format", "json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_figures(wiki):
    done = wiki.run("doc-check", "graph")
    assert done.returncode == 0
    assert done.stdout == (
        "Nodes: 5 documents, 1 superseded\n\n"
        "Loads at launch: 2 documents\n"
        "          CLAUDE.md\n"
        "          wiki/v2.md\n\n"
        "Edges: 2 links\n"
        "       1  import\n"
        "       0  reference\n"
        "       1  relation\n"
        "       1  relation: supersedes\n\n"
        "Hubs, with their share of all links\n"
        "  100.0%  wiki/v2.md: 1 in, 1 out\n"
        "   50.0%  CLAUDE.md: 0 in, 1 out\n"
        "   50.0%  wiki/v1.md: 1 in, 0 out\n"
        "Notice: the top hub takes part in more than 60% of all links.\n\n"
        "Orphans: 2 (40.0% of documents)\n"
        "       1  logs\n\n"
        "Unexplained orphans (20.0%): 1 document\n"
        "          wiki/lost.md\n\n"
        "Nothing links to: 0 documents\n\n"
        "On 0 islands: 0 documents\n"
    )


def test_version_1_of_the_json(wiki, capsys):
    found = record(capsys)
    assert found["version"] == 1
    assert found["project"] == "project"
    assert found["nodes"][0] == json.loads(
        """{"id": "CLAUDE.md", "title": "Shop", "launch": true, "superseded": false, "orphan": false, "reason": null,
        "unlinked": false, "island": false, "date": null, "committed": null, "lines": 3}"""
    )
    assert found["edges"] == [
        {"source": "CLAUDE.md", "target": "wiki/v2.md", "kind": "import", "relation": None},
        {"source": "wiki/v2.md", "target": "wiki/v1.md", "kind": "relation", "relation": "supersedes"},
    ]
    assert found["stats"] | {"hubs": found["stats"]["hubs"][:1]} == {
        "nodes": 5,
        "edges": 2,
        "edges_by_kind": {"import": 1, "reference": 0, "relation": 1},
        "relations": {"supersedes": 1},
        "hub_percent": 60,
        "hubs": [{"id": "wiki/v2.md", "incoming": 1, "outgoing": 1, "share": 1.0, "over_limit": True}],
        "superseded": 1,
        "orphans": {
            "total": 2,
            "total_share": 0.4,
            "unexplained": 1,
            "unexplained_share": 0.2,
            "by_reason": {"logs": 1},
        },
        "launch": 2,
        "unlinked": 0,
        "islands": {"total": 0, "nodes": 0},
    }


def test_islands_and_notes_that_nothing_links_to(wiki, capsys):
    wiki.write(
        {
            "wiki/a.md": "[b](b.md)\n",
            "wiki/b.md": "[a](a.md)\n",
            "wiki/outward.md": "[v2](v2.md)\n",
            "wiki/logs/1.md": "[v2](../v2.md)\n",
            **{f"wiki/chain{n}.md": f"[next](chain{(n + 1) % 4}.md)\n" for n in range(4)},
        }
    )
    main([])
    said = " ".join(capsys.readouterr().out.split())
    assert "Nothing links to: 1 document wiki/outward.md On 2 islands: 6 documents wiki/a.md wiki/b.md" in said
    wiki.write({"README.md": "[a](wiki/a.md) [out](wiki/outward.md)\n"})
    stats = record(capsys)["stats"]
    assert (stats["unlinked"], stats["islands"]) == (0, {"total": 1, "nodes": 4})


@pytest.mark.parametrize(("count", "more"), [(MOST_LISTED, False), (MOST_LISTED + 1, True)])
def test_a_long_list_is_cut(wiki, capsys, count, more):
    wiki.write({f"wiki/lost{n}.md": "x\n" for n in range(count - 1)})
    main([])
    assert ("and 1 more, which --format json lists" in capsys.readouterr().out) == more


def test_a_node_has_the_day_that_it_states_and_that_of_its_last_commit(wiki, capsys, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-03-04T12:00:00Z")
    wiki.commit(
        {"wiki/2024-01-02-a.md": "x\n", "wiki/2024-01-02-b.md": "---\ncreated: 2020-01-01\nupdated: 2024-05-06\n---\n"}
    )
    dates = [(node["date"], node["committed"]) for node in record(capsys)["nodes"][:3]]
    assert dates == [(None, "2025-03-04"), ("2024-01-02", "2025-03-04"), ("2024-05-06", "2025-03-04")]


@pytest.mark.parametrize("name", ["graph.json", "graph.html"])
def test_a_commit_or_another_clone_does_not_put_a_file_out_of_date(wiki, monkeypatch, name):
    main(["--output", name])
    wiki.commit()
    monkeypatch.chdir(shutil.copytree(wiki.root, wiki.root.with_name("other")))
    assert main(["--output", name, "--check"]) == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [("app.py", "print()\n"), ("a.json", '{"version": 1, "nodes": [{"id": 1}]}'), ("a.html", "<!doctype html><p>Mine")],
)
def test_output_replaces_no_file_of_another_kind(wiki, name, content):
    wiki.write({name: content})
    with pytest.raises(DocCheckError, match="is not a doc-check graph"):
        main(["--output", name])
    assert wiki.read(name) == content


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_output_replaces_a_graph_of_any_format(wiki, form):
    main(["--output", "graph.out", "--format", form])
    wiki.write({"wiki/new.md": "x\n"})
    assert main(["--output", "graph.out"]) == 0
    assert "wiki/new.md" in wiki.read("graph.out")


def test_reclassifying_leaves_the_total(wiki, capsys):
    wiki.write({".doc-check.toml": CONFIG + '[graph.standalone]\nfine = ["**"]\n'})
    main([])
    assert "Orphans: 2 (40.0% of documents)\n       2  fine\n\nUnexplained orphans (0.0%)" in capsys.readouterr().out


def test_no_configuration_is_needed(wiki, capsys):
    wiki.write({".doc-check.toml": None, "wiki/lost.md": "---\nrelations:\n  parent: v1.md\n---\n"})
    assert [node["id"] for node in record(capsys)["nodes"]] == ["CLAUDE.md", "wiki/v2.md"]
    assert record(capsys, "--all")["stats"]["relations"] == {"parent": 1}


def test_an_empty_graph_is_not_green(sandbox):
    done = sandbox.run("doc-check", "graph")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("name", ["out/graph.json", "graph.html", "graph.txt"])
def test_output_is_written_only_when_it_changes(wiki, name):
    target, check = wiki.root / name, ["--output", name, "--check"]
    assert (main(check), target.exists()) == (1, False)
    assert main(["--output", name]) == 0
    first = target.read_bytes()
    os.utime(target, (1, 1))
    wiki.write({"wiki/v1.md": "Reworded\n"})
    assert (main(["--output", name]), main(check), target.stat().st_mtime) == (0, 0, 1)
    wiki.write({"wiki/new.md": "x\n"})
    assert (main(check), target.read_bytes()) == (1, first)
    assert (main(["--output", name]), main(check)) == (0, 0)


def test_other_positions_and_line_endings_are_not_out_of_date(wiki):
    main(["--output", "map.html"])
    page = wiki.read("map.html")
    moved = page.replace('{"nodes":[[', '{"nodes":[[1,2,3],[')
    assert moved != page
    wiki.write({"map.html": moved.replace("\n", "\r\n")})
    assert main(["--output", "map.html", "--check"]) == 0


@pytest.mark.parametrize("name", ["CLAUDE.md", "wiki", "link.json"])
def test_output_spares_documents_folders_and_the_outside(wiki, tmp_path, name):
    (tmp_path / "outside").write_text("Mine")
    (wiki.root / "link.json").symlink_to(tmp_path / "outside")
    before = wiki.snapshot()
    with pytest.raises(DocCheckError, match=f"write {name}"):
        main(["--output", name])
    assert wiki.snapshot() == before


def test_an_unreadable_document_is_named_and_no_file_is_written(wiki, capsys):
    wiki.write({"wiki/huge.md": "x" * 60_000})
    assert main([]) == 2
    out, err = capsys.readouterr()
    assert "5 documents" in out
    assert "wiki/huge.md" in err
    with pytest.raises(DocCheckError, match=r"wiki/huge\.md"):
        main(["--output", "graph.json"])
    assert not (wiki.root / "graph.json").exists()


@pytest.mark.parametrize("name", ["graph.txt", "graph.json", "graph.html"])
def test_odd_names_stay_text(wiki, name):
    wiki.write({"wiki/\x1b[31m\n.md": "# \x1b[2J\n", **({"wiki/\udcff.md": "x\n"} if sys.platform == "linux" else {})})
    assert main(["--output", name]) == 0
    assert "[31m" in wiki.read(name)
    assert "\x1b" not in wiki.read(name)


def test_html_says_how_to_get_its_extra(wiki, monkeypatch):
    monkeypatch.delitem(sys.modules, "doc_check.graph.html", raising=False)
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(DocCheckError, match=r"networkx is not installed.*pip install '\.\[graph\]'"):
        main(["--format", "html"])


def test_the_same_input_gives_the_same_bytes(sandbox):
    sandbox.write(sample_wiki(80, 150))
    command = ["doc-check", "graph", "--format", "html", "--public"]
    first, second = (sandbox.start(*command, env={"PYTHONHASHSEED": seed}).stdout for seed in "12")
    assert '"nodes":80,"edges":150' in first
    assert first == second


def test_watch_redraws(wiki):
    command = [os.path.join(SCRIPTS, "doc-check"), "graph", "--watch", "--output", "graph.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        # A watch that never redraws must fail the test, not hang it.
        (alarm := Timer(60, process.kill)).start()
        writes = (line for line in process.stderr if line.startswith("Wrote"))
        try:
            next(writes)
            wiki.write({"wiki/new.md": "x\n"})
            next(writes)
        finally:
            alarm.cancel()
            process.kill()
    assert "wiki/new.md" in wiki.read("graph.json")


def test_the_commit_of_a_file_leaves_all_of_it_true(wiki):
    name = "graph.json"
    wiki.commit().write({"wiki/v1.md": "Reworded\n", "wiki/new.md": "x\n"})
    main(["--output", name])
    committed = wiki.commit().read(name)
    wiki.write({name: None})
    main(["--output", name])
    assert wiki.read(name) == committed


def test_a_file_that_is_not_for_committing_follows_the_days_of_commits(wiki, tmp_path, monkeypatch):
    target = tmp_path / "graph.json"
    for day in "2025-03-04", "2025-05-06":
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        wiki.commit({"CLAUDE.md": day})
        main(["--output", str(target)])
        assert json.loads(target.read_text())["nodes"][0]["committed"] == day


@pytest.mark.parametrize(("ignore_file", "name"), [(".gitignore", "graph.html"), (".git/info/exclude", "graph.txt")])
def test_a_file_for_committing_holds_nothing_of_an_ignored_note(wiki, capsys, ignore_file, name):
    wiki.commit({ignore_file: "*.local.*\n", "CLAUDE.md": "@wiki/v2.md\n\n@wiki/falcon.local.md\n"})
    main(["--output", name])
    clean = wiki.read(name)
    wiki.write({name: None, "CLAUDE.local.md": "# Falcon\n\n@wiki/lost.md\n@.claude/falcon.local.md\n"})
    wiki.write({f"{folder}/falcon.local.md": "---\nsupersedes: /wiki/v2.md\n---\nx" for folder in ("wiki", ".claude")})
    main(["--output", name])
    assert wiki.read(name) == clean
    assert "leaves out the text of 3 notes" in capsys.readouterr().err
    main(["--output", f"my.local.{name}"])
    assert "falcon" in wiki.read(f"my.local.{name}")


def test_nor_the_text_of_a_note_that_git_encrypts(wiki):
    wiki.write({".gitattributes": "wiki/lost.md filter=crypt\n", "wiki/lost.md": "# Falcon\n\n[a](v1.md)\n"})
    main(["--output", "graph.json"])
    [node] = [node for node in json.loads(wiki.read("graph.json"))["nodes"] if node["id"] == "wiki/lost.md"]
    assert (node["title"], node["orphan"]) == (None, True)


@pytest.mark.skipif(os.name == "nt", reason="files have no modes there")
@pytest.mark.parametrize("earlier", [None, "Old\n", "# Other\n"], ids=["new", "up to date", "out of date"])
def test_a_file_is_no_more_readable_than_its_notes(wiki, earlier):
    if earlier:
        wiki.write({"wiki/v1.md": earlier})
        main(["--output", "graph.json"])
        (wiki.root / "graph.json").chmod(0o644)
    (wiki.write({"wiki/v1.md": "Old\n"}).root / "wiki/v1.md").chmod(0o600)
    main(["--output", "graph.json"])
    assert (wiki.root / "graph.json").stat().st_mode & 0o777 == 0o600


def test_no_file_for_committing_is_written_when_git_cannot_be_asked(wiki):
    wiki.write({".git/config": "[broken"})
    with pytest.raises(DocCheckError, match="git cannot say which notes it ignores"):
        main(["--output", "graph.json"])
