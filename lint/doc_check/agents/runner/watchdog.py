"""Clean up after an agent when doc-check is killed and cannot.

This file also runs as a script, with the scratch folder as its argument, so it imports only the standard library.
Its standard input is a pipe that brings the agent's process id. The system closes that however doc-check ends.
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress


def end_process_tree(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    for word in sys.stdin.read().split():
        end_process_tree(int(word))
    shutil.rmtree(sys.argv[1], ignore_errors=True)
