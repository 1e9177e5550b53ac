import json

from integrations.clients import program, with_rename
from support import CHECKOUT

FILES = {
    "CLAUDE.md": "# Notes\n\n한글 🎉🎉 `src/old.py` 끝\n\nRead [the set-up](docs/guide.md#setup).\n\n@docs/guide.md\n",
    "docs/guide.md": "# Guide\n\n## Setup\n\nRun it.\n",
    "README.md": "[gone](gone.md)\n",
}


def test_a_session_in_neovim_with_the_documented_set_up(sandbox, tmp_path):
    with_rename(sandbox, FILES)
    record = tmp_path / "seen.json"
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
    sandbox.run(
        *(program("nvim"), "--headless", "-n", "-i", "NONE", "-u", CHECKOUT / "examples/editors/neovim.lua"),
        *("-c", "autocmd VimEnter * ++nested lua dofile(vim.env.SESSION)"),
        env={
            "SESSION": str(CHECKOUT / "tests/integrations/neovim_session.lua"),
            "SESSION_RECORD": str(record),
            **homes,
        },
    )
    assert json.loads(record.read_text(encoding="utf-8")) == {
        "opened": ["broken-reference src/old.py"],
        "fixed": [],
        "fixed_line": "한글 🎉🎉 `src/new.py` 끝",
        "jumps": ["src/new.py:1", "docs/guide.md:3", "docs/guide.md:1", "docs/guide.md:3"],
        "typed": ["broken-reference docs/none.md"],
        "untyped": [],
        "heading_renamed": ["broken-section setup"],
        "heading_restored": [],
        "file_deleted": ["broken-reference src/new.py"],
        "config_broken": ["not-checked "],
        "messages": ["doc-check: .doc-check.toml: unknown key `exclud`; the nearest is `exclude`"],
        "rule_off": [],
        "outside": [],
        "included": ["broken-reference gone.md"],
    }
    assert sandbox.read("docs/guide.md") == FILES["docs/guide.md"]
