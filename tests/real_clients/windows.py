"""Windows programs under Wine. No git for Windows is to be had, so `git.exe` relays each call to this machine's git."""

import io
import json
import os
import re
import socketserver
import subprocess
import threading
import zipfile
from contextlib import contextmanager, suppress
from importlib.resources import files
from tempfile import TemporaryFile

# Both ends pass on each piece as it comes: a check waits for an answer from `git cat-file` before it asks again.
RELAY_CLIENT = """
import json, os, socket, sys, threading

def send_input():
    while piece := sys.stdin.buffer.read1():
        relay.sendall(piece)
    relay.shutdown(socket.SHUT_WR)

settings = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
relay = socket.create_connection(("127.0.0.1", int(os.environ["RELAY_PORT"])))
relay.sendall(json.dumps([sys.argv[1:], os.getcwd(), settings]).encode() + b"\\n")
threading.Thread(target=send_input, daemon=True).start()
for name, value in map(json.loads, relay.makefile()):
    if name == "status":
        os._exit(value)
    getattr(sys, name).buffer.write(value.encode("latin-1"))
    getattr(sys, name).flush()
os._exit(128)
"""
ENTRY_POINTS = {"doc-check": "doc_check.frontend.cli.main", "split-claude-md": "split_claude_md.cli"}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _linux_text(text):
    text = re.sub(r"(?i)(?:\A|(?<==))nul\Z", os.devnull, text)
    drives = {"z": "", "c": f"{os.environ['WINEPREFIX']}/drive_c"}
    return re.sub(
        r"(?i)\b([cz]):([\\/][^\n\0]*)", lambda path: drives[path[1].lower()] + path[2].replace("\\", "/"), text
    )


class _Git(socketserver.StreamRequestHandler):
    def handle(self):
        arguments, folder, settings = json.loads(self.rfile.readline())
        with TemporaryFile() as errors:
            git = subprocess.Popen(
                ["git", *map(_linux_text, arguments)],
                cwd=_linux_text(folder),
                env=os.environ | {name: _linux_text(value) for name, value in settings.items()},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
            feeding = threading.Thread(target=self._feed, args=[git.stdin])
            feeding.start()
            with git.stdout:
                if "rev-parse" in arguments:
                    self._send("stdout", re.sub(rb"(?m)^/", b"Z:/", git.stdout.read()).decode("latin-1"))
                while piece := git.stdout.read1():
                    self._send("stdout", piece.decode("latin-1"))
            git.wait()
            errors.seek(0)
            self._send("stderr", errors.read().decode("latin-1"))
        self._send("status", git.returncode)
        feeding.join()

    def _feed(self, stdin):
        with suppress(ConnectionError), stdin:  # git may end before it has read everything
            while piece := self.rfile.read1():
                stdin.write(piece)
                stdin.flush()

    def _send(self, name, value):
        self.wfile.write(json.dumps([name, value]).encode() + b"\n")


def _write_program(path, source):
    """As pip makes a command on Windows: a launcher, the interpreter's path, and the script in an archive."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("__main__.py", source)
    launcher = (files("distlib") / "t64.exe").read_bytes()
    path.write_bytes(launcher + f"#!{windows_path(os.environ['WINDOWS_PYTHON'])}\n".encode() + archive.getvalue())


@contextmanager
def windows(folder):
    """Gives a function that runs one of our commands in a sandbox. All three streams are pipes, and stay bytes."""
    _write_program(folder / "git.exe", RELAY_CLIENT)
    for name, module in ENTRY_POINTS.items():
        _write_program(folder / f"{name}.exe", f"import sys\nfrom {module} import main\nsys.exit(main())\n")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Git) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        environment["WINEPATH"] += f";{windows_path(folder)}"
        environment["RELAY_PORT"] = str(relay.server_address[1])

        def run(sandbox, program, *arguments, stdin=b""):
            command = ["wine", folder / f"{program}.exe", *arguments]
            done = subprocess.run(
                command, cwd=sandbox.root, env=environment, input=stdin, capture_output=True, timeout=600
            )
            assert b"Traceback" not in done.stderr and b"internal error" not in done.stderr, done.stderr.decode()
            return done

        yield run
        relay.shutdown()
