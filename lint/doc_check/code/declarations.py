"""Tell a line that defines a name from one that only uses it, as a call to another tool or library does.

The shapes are those that many languages share. In each, `§` stands for the name in question.
"""

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import Literal, NamedTuple

from doc_check.code.bare_flags import bare_flags
from doc_check.code.roles import role
from doc_check.code.spelling import is_plain_word
from doc_check.core import paths

Kind = Literal["flag", "definition", "variable", "key"]

LONGEST_LINE = 400  # beyond it lies minified or generated text
_LEAD = 160  # characters before the line, which may hold the start of a call
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|open"
    r"|override|sealed|data|unsafe|extern|inline|local|const|readonly|suspend|virtual|partial) +)"
)
_WORD = rb"(?:--)?[A-Za-z_][\w-]*\w"
_NOT_IN_NAMES = bytes(byte for byte in range(256) if not bytes([byte]).isalnum() and byte != ord("_"))
_NOT_IN_DASHED_NAMES = _NOT_IN_NAMES.replace(b"-", b"")
_QUOTE = r"[\"'`]"
_SHAPES: dict[Kind, list[str]] = {
    "flag": [
        # An option parser's call, a comparison, a `case` arm, a table of options, and a line of usage text.
        rf"(?i:argument|opt(?:ion)?s?|flag|switch|\.on)\w*(?:<\w+>)?\(\s*"
        rf"(?:[^()\n]{{0,40}},\s*)?{_QUOTE}[^\"'\n]{{0,30}}§",
        rf"(?:[=!]=|\bcase|\bwhen|\bis|-eq| = (?=.*\])"
        rf"|(?i:includes|contains|has\w*|index\w*|with|prefix|equals)\() *"
        rf"(?:\w+, *)?(?:{_QUOTE}-\w{_QUOTE}, *)?{_QUOTE}?§",
        rf"§=?{_QUOTE}(?: *\| *{_QUOTE}-\w{_QUOTE})? *(?:=>|->|==|:|(?:not )?in\b)|\bin [(\[{{].*§",
        r"^[ \t]*(?:[\"']?-[\w-]+[\"']? *\| *)*[\"']?§(?:=\*)?[\"']?(?: *\| *[\"']?-[\w=*-]+[\"']?)*\)",
        rf"(?i:flags?|long|name)\w*{_QUOTE}? *[:=] *\[?{_QUOTE}(?:-\w, *)?§",
        r"^[ \t]*(?:echo [\"'] *)?(?:-\w, +)?§(?:[ =][<\[A-Z]\S*)?  +[A-Za-z]",
    ],
    "variable": [
        rf"(?i:env)\w*(?:\.get|\.fetch|::var\w*|::get|!)?(?:\.|:|[(\[]\s*{_QUOTE})§(?![\"'\]]* *=[^=])",
        r"\$\{?§",
    ],
    "definition": [
        rf"^[ \t(]*{_MODIFIERS}*(?:def\w*|fn|func|function\*?|fun|sub|proc|class|struct|enum|trait|interface|type"
        rf"|typealias|module|record|object|protocol|macro_rules!|#define) +"
        r"(?:\([^()]*\) *|\w+[.:])?§(?! *,|$(?<=type §))",
        rf"^(?:{_MODIFIERS}*(?:const|let|var|val|static|local) +)?§ *(?::[^=\n]+)?(?::?=|<-|::)"
        r"(?!.*\b(?:require|import)\()",
        r"^[ \t]*(?:const|let) +§ *= *(?:async *)?(?:function\b|\(.*=>|\($|useCallback\()",
        rf"^[ \t]*{_MODIFIERS}+(?:[\w.<>\[\]?,]+ +){{0,2}}§ *(?:<.*>)?\(",
        r"^[ \t]*(?!(?:if|for|while|switch|match|return|await|new|else)\b)(?:[\w:<>\[\]]+[ *&]+){0,4}(?:\w+::)?§ *"
        r"\([^()\"']*\)[^=;()\n]*\{",
        r"^(?:\w+[ *]+){1,4}(?:\w+::)?§\([^;\n]*$",
        rf"^[ \t]*{_MODIFIERS}+(?:[\w.<>\[\]]+ +)?§ *(?::[^=\n]+)?= *[\"'\d]",
    ],
    "key": [
        # A look-up in settings, and the name under which a field is stored.
        r"(?i:conf|cfg|setting|option|pref|viper)\w*(?:\(\))?(?:\.(?i:get|fetch)\w*\(|\[) *[\"':](?:[\w-]+\.)*§",
        r"(?:json|yaml|toml|mapstructure):\"§|rename *= *\"§",
    ],
}
_TYPED_FIELD = (
    rf"[ \t]+{_MODIFIERS}*§\??: *(?:str|string|int|float|bool|boolean|number|list|dict|[uif]\d+|usize|String|Path\w*"
    r"|Optional|Option|Vec|z)\b"
)
_REGISTERED = r".*(?:\bname[\"']? *[:=] *|\.(?:tool|command|registerTool)\()[\"']§[\"']"
_MEMBER = r"[ \t]+[\"']?§[\"']? *(?::|=(?!=))"
_SETTINGS_MODULE = r"(?i)conf(?:ig\w*)?|settings|defaults|constants"
_SETTING = r"(?:^[ \t]*(?:export +)?|[{,] *(?=\"))[\"']?(?:[\w-]+\.)*§[\"']?(?:\.[\w-]+)* *[:=]|^\[+(?:[\w-]+\.)*§[\].]"


class Declaration(NamedTuple):
    name: str
    kind: Kind
    offset: int


def defines(path: str, code: bytes, name: str) -> Declaration | None:
    """The first place where the file defines the name."""
    for start in occurrences(code, name):
        if kind := _kind_at(path, code, start, name):
            return Declaration(name, kind, start)
    flags = bare_flags(path, code) if name.startswith("--") else ()
    return next((Declaration(name, "flag", start) for flag, start in flags if flag == name), None)


def declarations(
    path: str, code: bytes, start: int, end: int, among: Container[str] | None = None
) -> list[Declaration]:
    """All that is defined between two offsets, in order. `among` saves the work on other names."""
    found = []
    for word in re.compile(_WORD).finditer(code, start, end):
        name = word[0].decode()
        if (among is None or name in among) and (kind := _kind_at(path, code, word.start(), name)):
            found.append(Declaration(name, kind, word.start()))
    found += [Declaration(flag, "flag", at) for flag, at in bare_flags(path, code) if start <= at < end]
    return sorted(found, key=lambda each: each.offset)


def occurrences(code: bytes, name: str) -> Iterator[int]:
    """Where the whole name stands. A dash continues a flag or a dashed key, but ends any other name."""
    needle, start = name.encode(), -1
    breaks = _NOT_IN_DASHED_NAMES if "-" in name else _NOT_IN_NAMES
    while (start := code.find(needle, start + 1)) >= 0:
        before, after = code[max(0, start - 1) : start], code[start + len(needle) : start + len(needle) + 1]
        if not (before + after).translate(None, breaks):
            yield start


def _kind_at(path: str, code: bytes, start: int, name: str) -> Kind | None:
    """What the name at this offset is being defined as, if anything."""
    end = start + len(name)
    line_start = code.rfind(b"\n", max(0, start - LONGEST_LINE), start) + 1  # 0 when it is out of reach
    if start - line_start > LONGEST_LINE:
        return None
    rest = code[end : end + LONGEST_LINE].partition(b"\n")[0].rstrip()
    line = f"{code[line_start:start].decode('ascii', 'replace')}§{rest.decode('ascii', 'replace')}"
    if name.startswith("--"):
        lead = code[max(0, line_start - _LEAD) : line_start].decode("ascii", "replace")
        return "flag" if role(path) == "source" and _shape("flag").search(lead + line) else None
    if role(path) == "settings":
        is_variable = "env" in paths.name(path).split(".")
        return ("variable" if is_variable else "key") if re.search(_SETTING, line) else None
    kinds: tuple[Kind, ...] = ("variable", "definition", "key") if name.isupper() else ("definition", "key")
    if kind := next((kind for kind in kinds if _shape(kind).search(line)), None):
        return kind
    holds_settings = re.fullmatch(_SETTINGS_MODULE, paths.bare_name(path))
    if (holds_settings or name.isupper()) and re.match(_MEMBER, line):
        return "key" if holds_settings else "definition"
    # These shapes are too common to prove anything of an everyday word.
    return "key" if not is_plain_word(name) and (re.match(_TYPED_FIELD, line) or re.match(_REGISTERED, line)) else None


@cache
def _shape(kind: Kind) -> re.Pattern[str]:
    return re.compile("|".join(_SHAPES[kind]), re.M)
