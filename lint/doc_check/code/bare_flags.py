"""Flags that the code spells with no dashes, because its option parser adds them."""

import re
from functools import lru_cache

from doc_check.core import paths

_NODE_PARSERS = (
    (b".option(", b"parseArgs", b"yargs", b"meow", b"defineCommand"),
    rb"\.option\(\s*[\"'](\w[\w-]+)[\"']|\n[ \t]++[\"']?([\w-]++)[\"']?: *\{\s*type: *[\"'](?:string|boolean)",
)
# By extension: the words that give such a parser away, and the shape of its declarations.
_PARSERS: dict[str, tuple[tuple[bytes, ...], bytes]] = {
    "go": (
        (b"lag", b'long:"'),
        rb"lag(?:s?(?:\(\)|Set)?\.\w+\(\s*(?:&[\w.]+,\s*)?|\{\s*Name:\s*)\"([\w-]+)\"|long:\"([\w-]+)\"",
    ),
    "rs": (
        (b"clap", b"structopt", b"#[arg"),
        rb"long(?: *= *|\()\"(\w[\w-]+)\"|#\[\w+\([^\]]*?\blong\s*[,)][^\]]*\]\s*(?:pub\S* +)?(\w+):",
    ),
    "py": ((b"typer",), rb"[\n(,] *+(\w++): [^\n:]*\bOption\((?![^)]*[\"']--)"),
    **dict.fromkeys(["js", "mjs", "cjs", "ts", "mts"], _NODE_PARSERS),
}


@lru_cache(maxsize=256)
def bare_flags(path: str, code: bytes) -> list[tuple[str, int]]:
    """The flags that are declared with no dashes, each as users type it and with its offset."""
    signs, pattern = _PARSERS.get(paths.extension(path), ((), b""))
    found = []
    for match in re.finditer(pattern, code) if any(sign in code for sign in signs) else ():
        group = match.lastindex or 0
        is_field = code[match.end(group) : match.end(group) + 1] == b":"
        name = match[group].decode()
        found.append(("--" + (name.replace("_", "-") if is_field else name), match.start(group)))
    return found


def stems(name: str) -> set[bytes]:
    """The words of which a file must hold one, if it has the name."""
    bare = name.removeprefix("--")
    return {each.encode() for each in ([name, bare, bare.replace("-", "_")] if bare != name else [name])}
