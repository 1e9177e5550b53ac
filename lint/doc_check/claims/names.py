"""Names that were the project's own: functions, classes, variables, keys, tables, columns and packages."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place, is_settings
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.manifests import dependencies, is_dependency
from doc_check.claims.mentions import is_coined
from doc_check.claims.model import Claim, Fault
from doc_check.claims.snapshot import Snapshot
from doc_check.core.kinds import classify
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.references.shapes import has_file_name

# A coined word that is no part of a path, a file's name, a flag or a pattern; or a scoped package.
_IN_TEXT = (
    r"(?a)(?<![\w/-])(?:(?=[A-Za-z_][a-z0-9]*+[A-Z_])(?<!\w\*)(?!(?<=\*)_)(?<![^$]\{)(?<!\.\.\.)(?!(?<=<)\w+>)"
    r"(?=\w*?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]))"
    r"\w++(?<!_)(?![/{-]|\*(?!\*)|\.[a-z]{1,4}\b(?!\())|@[a-z][\w-]*/[a-z][\w-]*+(?!\.\w))"
)
_WHOLE_SPAN = r"(?a)`(?:[@$.]?(?:\w+(?:\.|::|#))*([A-Za-z]\w{2,})(?:\([^`]*\)|/?)|([a-z][\w-]+))`"
_FIELD = r"(?am)^[ \t]*(?:- )?([A-Za-z]{3,}): [A-Z]{3,}"
_ADDRESS = r"://\S+|\]\([^()\s]*+\)"

_KEYWORD = (
    r"\b(?:def\w*|fn|func|function\*?|fun|class|struct|enum|trait|interface|type|typealias|module|mod|record|object"
    r"|protocol|model|macro_rules!|ENV|ARG|(?i:table|view|exists|column)) +(?:\([^()]*\) *|\w+\.|[\"`])?\Z"
)
_MODIFIERS = r"(?:(?:export|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|readonly|async) +)"
_RESULT_TYPE = r"(?!(?:if|for|while|return|await|new|else)\b)(?:[\w:<>\[\]?,]+[ *&]+){0,5}"
_OPENS_A_TYPE = r"\s*(?:[\w()]+ +)*?(?:(?:struct|enum|class|model|message)\b[^=]*|(?i:create table) .*|const \(\s*)\Z"
_LONGEST_TYPE = 200  # lines
_IMPORT = r"\b(?:import|require|use|from)\b"
_BINDERS = ("BaseSettings", "AutomaticEnv", "envconfig", "Figment")


class Names(CodeKind):
    """The context is `code` in a listing, and the names before and after it in its block."""

    name = "symbol"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for block in document.blocks:
            if block.kind in ("paragraph", "heading", "cell", "code", "html") and not block.text.startswith("<!--"):
                starts = _names_in(block)
                names = sorted(starts, key=lambda name: starts[name])
                for index, name in enumerate(names):
                    neighbours = names[max(0, index - 1) : index] + names[index + 1 : index + 2]
                    start = block.start + starts[name]
                    yield Claim(document.path, start, start + len(name), name, (block.kind, *neighbours))

    def is_definition(self, subject: str, place: Place) -> bool:
        if is_dependency(place):
            return True
        if is_settings(place.file.path):
            return _is_key(place) or re.search(r"\bname\"? *[:=] *[\"']?\Z", place.before) is not None
        if re.search(_IMPORT, place.before):
            return False
        return _is_declared(place) or _is_member(place) or _is_literal(place)

    def is_meant(self, claim: Claim, definition: Place, then: Snapshot) -> bool:
        """Sample code makes up fields and keys, and a skill is often written for any project.

        So there a name counts if it was declared outright, or if its file also had a name that stands beside it.
        """
        form, *neighbours = claim.context
        is_variable = claim.subject.isupper() and "_" in claim.subject
        if (form != "code" or is_variable or claim.subject.startswith("@")) and not classify(claim.path).is_reusable:
            return True
        if is_coined(claim.subject) and _is_declared(definition) and not is_settings(definition.file.path):
            return True
        return any(any(definition.file.places(name)) for name in neighbours)

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        """A vendor's library finds its own key, and a settings library derives `APP_MAX_SIZE` from `max_size`."""

        def has_any(*names: str) -> bool:
            return any(self.holds(claim._replace(subject=name), now) for name in names)

        variable = claim.subject.lower()
        vendor = variable.partition("_")[0]
        if is_credential(claim.subject) and any(vendor in name for name in dependencies(now)):
            return None
        if claim.subject.isupper() and has_any(*_BINDERS) and has_any(variable, variable.split("_", 1)[-1]):
            return None
        return super().loss(claim, then, now)


def _names_in(block: Block) -> dict[str, int]:
    """The first offset of each name. A plain word counts only as a whole code span, or as a field with its type."""
    found: dict[str, int] = {}
    text = re.sub(_ADDRESS, lambda address: " " * len(address[0]), block.text)
    if block.kind == "code":
        for match in re.finditer(_FIELD, text):
            found.setdefault(match[1], match.start(1))
    else:
        for match in re.finditer(_WHOLE_SPAN, text):
            if "(" in match[0] or not has_file_name(match[0].strip("`")):
                group = match.lastindex or 0
                found.setdefault(match[group], match.start(group))
    for match in re.finditer(_IN_TEXT, text):
        found.setdefault(match[0], match.start())
    return found


def is_credential(name: str) -> bool:
    """Whether a vendor's library may read the variable by itself."""
    return name.endswith(("_API_KEY", "_TOKEN", "_DSN", "_BASE_URL"))


def _is_key(place: Place) -> bool:
    opens = re.search(r"(?:\A[\s#-]*(?:export +)?|[{,] *(?=\")|\A\[(?:[\w-]+\.)*)[\"']?\Z", place.before)
    return bool(opens and re.match(r"[\"']? *[:=\]]", place.after))


def _is_declared(place: Place) -> bool:
    """By a keyword or a modifier, as a function with its body, or as a variable that is not local."""
    before, after = place.before, place.after
    if re.search(_KEYWORD, before[-80:]) and not re.search(r"[\"'`].*\w.* \Z", before) and not after.startswith(","):
        return True
    if re.fullmatch(rf"\s*{_MODIFIERS}+{_RESULT_TYPE}", before) and re.match(r"[(<]| *[=;{]", after):
        return True
    # The brace that opens a body may stand on the next line.
    rest = after + "".join(place.file.lines[place.line + 1 : place.line + 2]).strip()[:1]
    if re.match(r" *(?:<.*>)?\([^()\"']*\)[^=;()]*\{", rest) and re.fullmatch(rf"\s*{_RESULT_TYPE}", before):
        return True
    if not re.fullmatch(rf"\s*{_MODIFIERS}*(?:(?:const|let|var|val)(?: [\w<>]+)? +)?", before):
        return False
    if not before[:1].isspace() or place.name.isupper():
        return re.match(r" *(?::[^=]+)?:?=(?!=)(?!.*require\()", after) is not None
    return re.match(r" *= *(?:async *)?(?:function\b|\(.*=>|(?:useCallback)?\($)", after) is not None


def _is_member(place: Place) -> bool:
    """An attribute, a key in the code, or what opens a line straight under the head of a type or a table."""
    if re.fullmatch(r"\s+(?:self\.|this\.|@)", place.before):
        return re.match(r" *(?::[^=]+)?=(?!=)", place.after) is not None
    if not re.fullmatch(rf"\s+{_MODIFIERS}*(?:case )?[\"`']?", place.before) or place.after.startswith("."):
        return False
    if re.match(r"[\"']?\??:(?!:)", place.after):
        return is_coined(place.name)
    indent = place.before.removesuffix(place.before.lstrip())
    for line in reversed(place.file.lines[max(0, place.line - _LONGEST_TYPE) : place.line]):
        if line.strip("{ \t\r") and not line.startswith(indent):
            # In a class, a line that opens with a name may also be a call.
            is_call = "class " in line and not re.match(r" *=", place.after)
            return not is_call and re.match(_OPENS_A_TYPE, line) is not None
    return False


def _is_literal(place: Place) -> bool:
    """A constant or variable that is not imported, or the string by which a tool or a field is known."""
    if "_" not in place.name.strip("_"):
        return False
    is_in_a_sentence = re.search(r"(?<!\breturn)(?<=\w) \Z", place.before)
    if place.name.isupper() and not is_in_a_sentence and not re.search(r"(?<!env)[.:]\Z", place.before):
        return not any(re.search(_IMPORT, other.before) for other in place.file.places(place.name))
    return place.before.endswith(('"', "'")) and place.after[:1] == place.before[-1]


NAMES = Names()
