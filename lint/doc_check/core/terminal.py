"""All that a command prints: styled text, patches, and failures with their exit status."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import TextIO

from doc_check.core.errors import DocCheckError
from doc_check.core.text import decode, printable, without_ci_commands

# Plain text, or text with a style such as "bold red".
Styled = Iterable[str | tuple[str, str]]
DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}  # by the first character of the line

_STYLE_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
# Most services set the first. Azure Pipelines, Jenkins and TeamCity set only their own.
_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION")
_NAME_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def is_in_ci() -> bool:
    """Whether the output goes to the log of a CI job, where nobody reads a notice."""
    return any(os.environ.get(name, "").lower() not in ("", "0", "false") for name in _CI_VARIABLES)


def takes_escapes(stream: TextIO) -> bool:
    """Whether it is a terminal that obeys escape codes. The old console of Windows would print them."""
    if os.name == "nt" and "WT_SESSION" not in os.environ and "TERM_PROGRAM" not in os.environ:
        return False
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def plain(pieces: Styled) -> str:
    return _joined(pieces, in_colour=False)


def _joined(pieces: Styled, in_colour: bool) -> str:
    texts = []
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
        elif in_colour:
            codes = [f"\x1b[{_STYLE_CODES[style]}m" for style in piece[1].split()]
            texts += *codes, piece[0], "\x1b[0m"
        else:
            texts.append(piece[0])
    return "".join(texts)


def show(pieces: Styled) -> None:
    """In colour on a terminal, and plain anywhere else."""
    sys.stdout.write(_joined(pieces, takes_escapes(sys.stdout) and not os.environ.get("NO_COLOR")))
    sys.stdout.flush()


def show_patch(path: str, old: bytes | None, new: bytes | None) -> None:
    """A patch that `git apply` takes at the project's root. Only a pipe gets the files' exact bytes."""
    import difflib

    names = _name_in_patch(f"a/{path}", old), _name_in_patch(f"b/{path}", new)
    old_lines, new_lines = io.BytesIO(old or b"").readlines(), io.BytesIO(new or b"").readlines()
    sys.stdout.flush()
    for line in difflib.diff_bytes(difflib.unified_diff, old_lines, new_lines, *names):
        if sys.stdout.isatty():
            text = printable(decode(line).removesuffix("\n"))
            show([(text + "\n", DIFF_COLOURS.get(text[:1], ""))])
        elif line.endswith(b"\n"):
            sys.stdout.buffer.write(line)
        else:
            sys.stdout.buffer.write(line + b"\n\\ No newline at end of file\n")


def _name_in_patch(path: str, content: bytes | None) -> bytes:
    if content is None:
        return b"/dev/null"
    if path.translate(_NAME_ESCAPES) != path:
        path = f'"{path.translate(_NAME_ESCAPES)}"'
    return os.fsencode(path)


def complain(program: str, message: str) -> None:
    for line in f"{program}: {message}".split("\n"):
        line = without_ci_commands(printable(line))
        if line.lstrip().startswith("::"):  # GitHub's runner would take it for a command
            line = line.replace("::", "\\::", 1)
        print(line, file=sys.stderr, flush=True)


def guarded(program: str, command: Callable[[], int], failure_status: int = 2) -> int:
    """The one place where failures become a message and an exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():  # the agent, git and CI read a pipe as UTF-8, whatever the system's code page
                stream.reconfigure(encoding="utf-8")
            stream.reconfigure(errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone. Python would try again, and complain, at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if os.environ.get("DOC_CHECK_DEBUG"):
            raise
        if isinstance(error, DocCheckError | OSError):
            complain(program, str(error))
        else:
            complain(program, f"internal error: {type(error).__name__}: {error}; set DOC_CHECK_DEBUG=1 to see where")
        return failure_status
    return status
