"""Where a file is cut, and what its parts are called."""

import shutil

import pytest

from support import CHECKOUT, bullets


def test_the_example_with_the_installed_commands(sandbox):
    shutil.copytree(CHECKOUT / "examples/oversized", sandbox.root, dirs_exist_ok=True)
    before = sandbox.commit().snapshot()
    assert "line-limit" in sandbox.run("doc-check").stdout
    shown = sandbox.run("split-claude-md").stdout
    assert sandbox.snapshot() == before
    for text in "10 logs", '"From now on" may be an order', "see above":
        assert text in shown
    assert sandbox.start("split-claude-md", "--write").returncode == 0
    assert sandbox.run("doc-check", "--all", "--strict").returncode == 0
    assert "Never rewrite a commit" in sandbox.read("CLAUDE.md")
    assert "Tried a restore" in sandbox.read(".claude/session-summary.md")
    assert "nothing to do" in sandbox.run("split-claude-md", "--write").stdout
    assert sandbox.run("split-claude-md", "--undo").returncode == 0
    assert sandbox.snapshot() == before
    assert not (sandbox.root / ".claude").exists()


@pytest.mark.parametrize(
    "titles",
    [
        ("Coding conventions", "Project overview", "Next steps"),
        ("코딩 규칙", "프로젝트 구조", "남은 작업"),
    ],
)
def test_like_goes_with_like(sandbox, split, titles):
    sandbox.write({"CLAUDE.md": "# Shop\n\n" + "".join(split.section(title, 80) for title in titles)})
    assert "do not reduce context" in split("--write")
    homes = [split.home(f"{title} point 1 ") for title in titles]
    assert homes == [".claude/conventions.md", ".claude/project-context.md", ".claude/todos.md"]


def test_content_decides_when_the_heading_does_not(sandbox, split):
    orders = bullets(110, "- Never skip step {n}.")
    sandbox.write({"CLAUDE.md": f"# Shop\n\n## Alpha\n\n{orders}\n{split.section('Beta')}"})
    split("--write")
    assert (split.home("step 1."), split.home("Beta point 1 ")) == (
        ".claude/conventions.md",
        ".claude/project-context.md",
    )


@pytest.mark.parametrize(
    "block",
    [
        "```\n" + bullets(250, "## line {n}") + "```\n",
        "| a |\n|---|\n" + bullets(250, "| {n} |"),
        "<details>\n<summary>More</summary>\n\n" + bullets(70, "## Part {n}\n\nText.\n") + "</details>\n",
    ],
    ids=["fence", "table", "details"],
)
def test_an_uncuttable_block_stays_whole(sandbox, split, block):
    sandbox.write({"CLAUDE.md": split.big(f"## Data\n\n{block}\n")})
    assert "still over the limit" in split("--write")
    assert "cannot be made shorter" in split.refusal(split.home(block))


def test_a_generated_block_stays_in_the_root_however_long(sandbox, split):
    block = "<!-- tool:start -->\n" + split.section("Tool", 250) + "<!-- tool:end -->\n"
    sandbox.write({"CLAUDE.md": split.big(f"## Index\n\n{block}\n")})
    split("--write")
    assert f"## Index\n\n{block}" in sandbox.read("CLAUDE.md")
    assert "another tool writes it" in split.refusal()


def test_imports_go_where_a_generator_spares_hand_written_text(sandbox, split):
    marked = "<!-- MANUAL ADDITIONS START -->\n\n" + split.section("Testing") + "<!-- MANUAL ADDITIONS END -->\n"
    sandbox.write({"CLAUDE.md": split.big() + marked})
    split("--write")
    root = sandbox.read("CLAUDE.md")
    assert root.index("START") < root.index("@.claude/") < root.index("END")


def test_several_titles_keep_their_sections_apart(sandbox, split):
    parts = (f"# {side}\n\n## Testing\n\n" + bullets(110, f"- {side} rule {{n}}.") + "\n" for side in ("Front", "Back"))
    sandbox.write({"CLAUDE.md": "".join(parts)})
    split("--write")
    for side in "Front", "Back":
        assert sandbox.read(split.home(f"{side} rule 1.")).startswith(f"# {side}")


def test_frontmatter_bom_and_line_endings_survive(sandbox, split):
    text = "\ufeff---\nowner: shop\n---\n" + split.big().rstrip()
    sandbox.write({"CLAUDE.md": text.replace("\n", "\r\n")})
    split("--write")
    assert sandbox.read("CLAUDE.md").startswith("\ufeff---\r\nowner: shop\r\n---\r\n# Shop")
    assert sandbox.read(".claude/project-context.md").endswith("point 117 holds.\r\n")
    assert "\n" not in sandbox.read(".claude/conventions.md").replace("\r\n", "")


def test_a_later_split_leaves_the_first_ones_list_in_place(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big()})
    split("--write")
    first = sandbox.read("CLAUDE.md")
    sandbox.write({"CLAUDE.md": first + "\n" + split.section("Testing") + split.section("Backlog")})
    split("--write")
    assert sandbox.read("CLAUDE.md").startswith(first)
    assert sandbox.read("CLAUDE.md").count("Put new material") == 1
    split("--undo")
    sandbox.write({"CLAUDE.md": first})
    split("--undo")
    assert sandbox.snapshot() == {"CLAUDE.md": split.big().encode()}


def test_headings_stay_text_in_the_root_and_on_the_terminal(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big("## `@secret.md` <b> \x1b[31m\n\nText.\n\n"), "secret.md": "Hush.\n"})
    assert "\x1b" not in split("--write")
    assert "Hush." not in split.launch_text()


def test_names_and_titles_come_from_the_content(sandbox, split):
    parts = "".join(split.section(title, 60, level=3) for title in ("Carts", "Prices", "Taxes", "Refunds", "Gifts"))
    sandbox.write({"CLAUDE.md": f"# CLAUDE.md\n\n## Domain\n\n{parts}# Appendix\n\nMore.\n"})
    split("--write")
    new = {path: data for path, data in sandbox.snapshot().items() if path.startswith(".claude/")}
    assert len(new) > 1
    assert not any(path.endswith("-2.md") or b"# CLAUDE.md" in data for path, data in new.items())


def test_a_later_split_adds_to_a_file_that_has_room(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big()})
    split("--write")
    sandbox.write(
        {"CLAUDE.md": sandbox.read("CLAUDE.md") + "\n" + split.section("Naming", 40) + split.section("Backlog", 180)}
    )
    split("--write")
    assert split.home("Naming point 1 ") == ".claude/conventions.md"
    assert sandbox.read("CLAUDE.md").count("conventions.md") == 1
    assert "conventions.md — Code style, Naming\n" in sandbox.read("CLAUDE.md")


def test_max_lines_above_the_configured_limit_is_pointed_out(sandbox, split):
    sandbox.write({"CLAUDE.md": "# Shop\n\n" + split.section("Naming", 250) + split.section("Layout", 250)})
    assert "set `limits.lines = 300`" in split("--max-lines", "300")


def test_a_list_that_fits_no_file_is_cut_between_its_items(sandbox, split):
    sandbox.write({"CLAUDE.md": "# Shop\n\n## Backend\n\nDo these:\n\n" + bullets(300, "{n}. Step {n}.")})
    split("--write")
    assert sandbox.read(split.home("Step 1.")).startswith("# Backend\n\nDo these:\n\n1. ")
    assert sandbox.read(split.home("Step 300.")).startswith("# Backend (continued)\n\n")
    assert split.longest() <= 200


def test_small_sections_share_a_file_and_a_large_one_gets_its_own(sandbox, split):
    sizes = {"Unit tests": 90, "Naming": 50, "Code style": 50, "Commits": 30}
    sandbox.write({"CLAUDE.md": "# Shop\n\n" + "".join(split.section(*each) for each in sizes.items())})
    split("--write")
    homes = [split.home(f"{title} point 1 ").removeprefix(".claude/") for title in sizes]
    assert homes == ["unit-tests.md", "conventions.md", "conventions.md", "conventions.md"]


def test_what_asks_to_be_read_first_stays_and_so_does_a_marked_section(sandbox, split):
    marked = "## Hosts\n\n### Till\n\n<!-- split: keep -->\n\nOne.\n\n#### Ports\n\nTwo.\n\n### Mail\n\nThree.\n\n"
    sandbox.write({"CLAUDE.md": split.big(split.section("Read this first", 10) + marked)})
    split("--write")
    root = sandbox.read("CLAUDE.md")
    assert "Read this first point 7" in root
    assert marked.partition("### Mail")[0] in root
    assert "## Hosts (continued)\n\n### Mail" in sandbox.read(split.home("Three."))


def test_a_long_opening_keeps_its_start(sandbox, split):
    sandbox.write({"CLAUDE.md": bullets(260, "Paragraph {n} stands alone.\n")})
    split("--write")
    assert split.home("Paragraph 1 ") == "CLAUDE.md"
    assert split.longest() <= 200
