"""The port on which something listens. The text says only "port", so the code is searched for the number."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import CodeFile, Place
from doc_check.claims.mentions import mentions
from doc_check.claims.model import Claim
from doc_check.claims.values import Setting, Values
from doc_check.markdown.document import Document

_NUMBER = r"[0-9](?<![0-9][0-9])[0-9]{3,4}\b"
_CALLED_A_PORT = r"(?i)\b(?:port(?: is| defaults to)?[ :*]|localhost:|127\.0\.0\.1:)[ :`*]*\Z"
_REACH = 30  # characters before the number
# A key such as `port`, `API_PORT` or `httpPort`, or a call that listens, and what may stand before its number.
_KEY = (
    r"((?<!\w)(?:\w+_)?(?i:port)|(?<!\w)\w+Port|\b[Ll]isten\w*(?=\())(?!\w)"
    r"(?:[^\w,]|[\"'],|int,|\b(?:or|int|Int|number|[ui]\d\d|type|default)\b){1,30}\Z"
)


class Ports(Values):
    name = "port"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for number in mentions(document, _NUMBER):
            if re.compile(_CALLED_A_PORT).search(document.text, max(0, number.start() - _REACH), number.start()):
                yield Claim(document.path, *number.span(), number[0])

    def spellings(self, subject: str) -> list[str]:
        return [subject]

    def is_use(self, subject: str, place: Place) -> bool:
        return re.search(_KEY, place.before) is not None

    def set_after(self, file: CodeFile, name: str, before: str) -> list[Setting]:
        key = re.findall(_KEY, before)[0]
        found = []
        for match in re.finditer(rf"(?m)^[ \t]*{re.escape(before.lstrip())}(\d+)", file.text):
            found.append(Setting(key, match[1], file.span(*match.span(1))))
        return found


PORTS = Ports()
