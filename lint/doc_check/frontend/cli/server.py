"""`doc-check server`: the language server, on standard input and output."""

import argparse
import gc
import logging
import os
import signal
import sys
from contextlib import redirect_stdout
from typing import BinaryIO, cast

from doc_check.core.errors import DocCheckError
from doc_check.frontend.cli.main import COMMANDS
from doc_check.frontend.lsp.server import Server

MOST_HEADER_BYTES = 8192
MOST_MESSAGE_MIB = 64  # the largest file that we check fits, even if JSON escapes every byte of it


class BoundedInput:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._header_bytes = 0

    def readline(self) -> bytes:
        line = self._stream.readline(MOST_HEADER_BYTES)
        self._header_bytes += len(line)
        if self._header_bytes >= MOST_HEADER_BYTES:
            raise DocCheckError(f"standard input: no message starts within {MOST_HEADER_BYTES:,} bytes")
        return line

    def read(self, size: int) -> bytes:
        if size > MOST_MESSAGE_MIB * 2**20:
            raise DocCheckError(f"standard input: a message is larger than {MOST_MESSAGE_MIB} MiB")
        self._header_bytes = 0
        return self._stream.read(size)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check server", description=COMMANDS["server"])
    parser.add_argument("--stdio", action="store_true", help="the only transport; some editors pass this flag")
    parser.parse_args(arguments)
    gc.freeze()  # or each full collection pauses a check to walk the protocol's thousands of types
    # On KeyboardInterrupt pygls would wait for one more line of input. We write no file, so we can just stop.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if not os.environ.get("DOC_CHECK_DEBUG"):  # pygls tells the editor of a bad message, and also logs a traceback
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # The protocol gets a handle of its own, so that a rule which prints cannot garble it.
    with open(sys.stdout.fileno(), "wb", closefd=False) as writer, redirect_stdout(sys.stderr):
        server = Server()
        server.serve(cast(BinaryIO, BoundedInput(sys.stdin.buffer)), writer)
    return int(not server.protocol.was_shut_down)
