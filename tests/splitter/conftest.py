import pytest

from doc_check.core.terminal import guarded
from split_claude_md import cli


class Splitter:
    """Runs the command in this process, and builds documents to give it."""

    def __init__(self, sandbox, capsys):
        self._sandbox = sandbox
        self._capsys = capsys

    def __call__(self, *arguments, status=0):
        got = guarded("split-claude-md", lambda: cli.run(list(arguments)))
        out, err = self._capsys.readouterr()
        assert got == status, err
        assert "internal error" not in err
        return err if status else out

    def refusal(self, *arguments):
        before = self._sandbox.snapshot()
        message = self(*arguments, "--write", status=2)
        assert self._sandbox.snapshot() == before
        return message

    def launch_text(self, folder=""):
        return "\n".join(file.document.text for file in self._sandbox.project().loader.context(folder).files)

    def home(self, text):
        """The one file that holds the text, the summary aside."""
        files = self._sandbox.snapshot().items()
        [path] = [path for path, data in files if text.encode() in data and "session-summary" not in path]
        return path

    def longest(self):
        return max(len(file.document.lines) for file in self._sandbox.project().loader.everything.files)

    @staticmethod
    def section(title, count=120, level=2):
        items = "".join(f"- {title} point {n} holds.\n" for n in range(1, count - 2))
        return f"{'#' * level} {title}\n\n{items}\n"

    def big(self, middle=""):
        return "# Shop\n\nA small shop.\n\n" + self.section("Code style") + middle + self.section("Architecture")


@pytest.fixture
def split(sandbox, capsys, monkeypatch):
    monkeypatch.chdir(sandbox.root)
    return Splitter(sandbox, capsys)
