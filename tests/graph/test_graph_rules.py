import pytest

CONFIG = 'include = ["wiki/**"]\n[graph]\nrelations = ["parent", "supersedes"]\n'
OLD = "---\nstatus: superseded\n---\n"


@pytest.fixture
def wiki(sandbox):
    return sandbox.write({".doc-check.toml": CONFIG, "CLAUDE.md": "# Project\n"})


def superseded(wiki):
    return [(finding.path, finding.message) for finding in wiki.findings("superseded-reference")]


def test_the_rules_wait_for_a_graph_section(wiki):
    rules = {"orphan-document", "unknown-relation", "superseded-reference"}
    wiki.write({"wiki/a.md": "---\nrelations:\n  cousin: b.md\n---\n", "wiki/b.md": OLD, "wiki/lost.md": "x\n"})
    assert rules <= {finding.rule for finding in wiki.findings()}
    wiki.write({".doc-check.toml": 'include = ["wiki/**"]\n'})
    assert rules.isdisjoint(finding.rule for finding in wiki.findings())


def test_an_orphan_has_no_link_either_way_and_no_reason(wiki):
    wiki.write(
        {
            ".doc-check.toml": CONFIG + '[graph.standalone]\nlogs = ["wiki/logs/**"]\n',
            "wiki/from.md": "[to](to.md)\n\n```\n[example](lost.md)\n```\n",
            "wiki/to.md": "x\n",
            "wiki/lost.md": "[self](lost.md) [gone](gone.md)\n",
            "wiki/logs/1.md": "x\n",
            ".claude/commands/ship.md": "x\n",
            ".claude/skills/pdf/SKILL.md": "x\n",
            ".claude/skills/pdf/unused.md": "x\n",
        }
    )
    assert wiki.spots("orphan-document") == [".claude/skills/pdf/unused.md:1:1 warning", "wiki/lost.md:1:1 warning"]


@pytest.mark.parametrize(("link", "target"), [("agents/a.md", "../../wiki/a.md"), ("commands", "../wiki")])
def test_the_agent_finds_a_file_through_a_symlink(wiki, link, target):
    wiki.write({"wiki/a.md": "x\n", ".claude/agents/b.md": "x\n"})
    (wiki.root / ".claude" / link).symlink_to(target)
    assert wiki.spots("orphan-document") == []


@pytest.mark.parametrize("named", [(), ["wiki/a.md"], ["docs/b.md"]])
def test_links_from_files_that_are_not_checked_count(wiki, named):
    wiki.write({"README.md": "[a](wiki/a.md) [b](docs/b.md)\n", "wiki/a.md": "x\n", "docs/b.md": "x\n"})
    assert wiki.spots("orphan-document", named) == []


def test_a_dead_relation_is_an_error(wiki):
    wiki.write({"wiki/a.md": "---\nparent: gone.md\n---\n"})
    assert wiki.spots("broken-reference") == ["wiki/a.md:2:9 error"]


def test_an_unknown_relation_is_marked_at_its_key(wiki):
    wiki.write({"wiki/a.md": "---\nauthor: me\nrelations:\n  parent: b.md\n  parnet: b.md\n---\n", "wiki/b.md": "x\n"})
    [finding] = wiki.findings("unknown-relation")
    assert (finding.span, finding.severity) == ((5, 3, 5, 9), "error")
    assert finding.message == "unknown relation `parnet`; the nearest is `parent`"


@pytest.mark.parametrize(
    ("old", "new", "ending"),
    [
        (OLD, "", ""),
        ("---\nstatus: Superseded by ADR-2\n---\n", "", ""),
        ("---\nsuperseded-by: v2.md\n---\n", "", " by `docs/v2.md`"),
        ("", "---\nsupersedes: [v1.md]\n---\n[before](v1.md)\n", " by `docs/v2.md`"),
        ("", '---\nrelations:\n  supersedes: "[[v1]]"\n---\n', " by `docs/v2.md`"),
    ],
)
def test_ways_to_be_superseded(wiki, old, new, ending):
    wiki.write({"CLAUDE.md": "@docs/v1.md\n", "docs/v1.md": old + "Old\n", "docs/v2.md": new + "New\n"})
    assert superseded(wiki) == [("CLAUDE.md", f"`docs/v1.md` is superseded{ending}")]


def test_superseding_one_section_leaves_the_document_live(wiki):
    wiki.write({"CLAUDE.md": "@wiki/a.md\n", "wiki/a.md": "# Fees\n", "wiki/b.md": "---\nsupersedes: a.md#fees\n---\n"})
    assert superseded(wiki) == []


def test_a_chain_names_its_live_end_and_only_live_outsiders_are_told(wiki):
    cite = "[first](/wiki/v1.md)\n"
    wiki.write(
        {
            ".doc-check.toml": CONFIG + '[[index]]\nfile = "wiki/index.md"\ncovers = ["wiki/v*.md"]\n',
            "wiki/v1.md": "Old\n",
            "wiki/v2.md": "---\nsupersedes: v1.md\n---\n",
            "wiki/v3.md": "---\nsupersedes: v2.md\n---\n" + cite,
            **dict.fromkeys(["wiki/index.md", "wiki/archive/then.md", "wiki/live.md"], cite),
            "wiki/dead.md": OLD + cite,
        }
    )
    assert superseded(wiki) == [("wiki/live.md", "`wiki/v1.md` is superseded by `wiki/v3.md`")]


def test_a_cycle_of_successors_ends(wiki):
    files = {"wiki/a.md": "---\nsupersedes: b.md\n---\n", "wiki/b.md": "---\nsupersedes: a.md\n---\n"}
    wiki.write({"CLAUDE.md": "[a](wiki/a.md)\n", **files})
    assert superseded(wiki) == [("CLAUDE.md", "`wiki/a.md` is superseded by `wiki/b.md`")]


def test_a_type_outside_the_vocabulary_is_marked_at_its_value(wiki):
    wiki.write({"wiki/a.md": "---\ntype: evnet\n---\n", "wiki/b.md": "---\ntype: event\n---\n", "wiki/c.md": "x\n"})
    assert wiki.spots("unknown-type") == []
    wiki.write({".doc-check.toml": CONFIG + 'types = ["manual", "event"]\n'})
    assert wiki.spots("unknown-type") == ["wiki/a.md:2:7 warning"]
    assert wiki.findings("unknown-type")[0].message == "unknown type `evnet`; the nearest is `event`"


def test_notes_that_supersede_each_other_are_reported_once_at_the_later(wiki):
    wiki.write({"wiki/a.md": "---\nsupersedes: b.md\n---\n", "wiki/b.md": "---\nsupersedes: a.md\n---\n"})
    assert wiki.spots("superseded-cycle") == ["wiki/b.md:2:13 warning"]
    [finding] = wiki.findings("superseded-cycle", ["wiki/b.md"])
    assert finding.message == "`wiki/a.md` and `wiki/b.md` supersede each other"
    assert finding.related == (("wiki/a.md", (2, 13, 2, 17), "`wiki/a.md` supersedes `wiki/b.md`"),)


def test_a_longer_cycle_leaves_out_the_notes_that_only_lead_into_it(wiki):
    successors = {"a": "b", "b": "c", "c": "a", "d": "a"}
    wiki.write({f"wiki/{old}.md": f"---\nsuperseded-by: {new}.md\n---\n" for old, new in successors.items()})
    [finding] = wiki.findings("superseded-cycle")
    assert (finding.path, len(finding.related)) == ("wiki/c.md", 2)
    assert "d.md" not in finding.message


def test_both_ends_may_state_one_replacement(wiki):
    wiki.write({"wiki/a.md": "---\nsuperseded-by: b.md\n---\n", "wiki/b.md": "---\nsupersedes: a.md\n---\n"})
    assert wiki.spots("superseded-cycle") == []
