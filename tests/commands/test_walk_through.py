"""docs/walk-through.md, run as a reader would type it."""

import re
import shutil

from support import CHECKOUT, Sandbox

END_OF_OUTPUT = "=== end of output"
AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in [("NAME", "Test"), ("EMAIL", "test@example.invalid")]
}


def steps():
    """Each command, with the output that the page shows for it."""
    page = (CHECKOUT / "docs/walk-through.md").read_text("utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)


def as_pattern(shown):
    """`...` alone on a line stands for any lines, and within a line for the rest of a phrase."""
    pattern = ""
    for line in shown.splitlines():
        pattern += r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
    return pattern


def test_each_command_prints_what_the_page_shows(tmp_path):
    clone = Sandbox(tmp_path / "clone", git=False)
    shutil.copytree(CHECKOUT / "examples/oversized", clone.root / "examples/oversized")
    script = "exec 2>&1\n" + "".join(f"{command} || exit\necho '{END_OF_OUTPUT}'\n" for command, _ in steps())
    done = clone.run("bash", "-c", script, env=AUTHOR)
    assert done.returncode == 0, done.stdout
    outputs = done.stdout.split(f"{END_OF_OUTPUT}\n")[:-1]
    assert len(outputs) > 10
    for (command, shown), output in zip(steps(), outputs, strict=True):
        assert re.fullmatch(as_pattern(shown), output), f"$ {command}\n{output}"
