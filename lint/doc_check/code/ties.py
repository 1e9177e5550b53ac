"""Whether a document means the very definition that the code dropped. The same spelling is not enough."""

import re
from enum import Enum, auto

from doc_check.code.dropped import Dropped
from doc_check.code.meaning import is_foreign
from doc_check.code.mentions import SETTINGS_LANGUAGES, Mention, mentions
from doc_check.code.programs import Receiver, receiver
from doc_check.code.spelling import is_plain_word
from doc_check.core import paths
from doc_check.markdown.blocks import row_or_block
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class Tie(Enum):
    NONE = auto()
    STATED = auto()  # the document names the file or the program
    BY_SPELLING = auto()  # which counts only if the document had the name while the code did


def tie(project: Project, document: Document, mention: Mention, dropped: Dropped) -> Tie:
    is_deleted = dropped.path not in project.repo.files
    is_reusable = project.kind(document.path).is_reusable
    names_file = _names_file(document.text, dropped.path)
    # The missing file has a finding of its own, and whoever mends that mends this.
    if is_deleted and names_file and (mention.is_flag or _names_file(row_or_block(mention.block).text, dropped.path)):
        return Tie.NONE
    if mention.is_flag:
        given_to = receiver(project, document, mention, dropped.path)
        if given_to is not Receiver.UNKNOWN:
            return Tie.STATED if given_to is Receiver.OURS else Tie.NONE
        others = (each for each in mentions(document) if each.name == mention.name)
        if any(is_foreign(project, document, each, dropped.path) for each in others):
            return Tie.NONE
    # A deleted file takes all its keys along, and most are those of some other tool or format.
    if is_deleted and dropped.kind == "key":
        return Tie.NONE
    # A skill's own YAML makes up its keys, and a function is no key.
    is_setting = mention.block.info in SETTINGS_LANGUAGES and not mention.name.isupper()
    if is_setting and (is_reusable or dropped.kind != "key"):
        return Tie.NONE
    if names_file:
        return Tie.STATED
    # A part of the project that went with its folder had thousands of words, and some recur by chance.
    folder = paths.parent(dropped.path)
    if folder and folder not in project.repo.folders:
        return Tie.NONE
    return Tie.BY_SPELLING if _is_particular(mention, is_reusable, is_deleted) else Tie.NONE


def _is_particular(mention: Mention, is_reusable: bool, is_deleted: bool) -> bool:
    """Whether a match of the spelling is unlikely to be chance. Skills and samples of code make up their names."""
    is_in_listing = mention.block.kind == "code"
    if is_reusable:
        return mention.is_called and not is_in_listing and not is_deleted
    return not is_deleted or not (is_plain_word(mention.name) or (mention.is_called and is_in_listing))


def _names_file(text: str, path: str) -> bool:
    """A path with another folder, as `web/index.ts` for `api/index.ts`, names another file."""
    if paths.name(path) not in text:
        return False
    folder, name = re.escape(paths.name(paths.parent(path))), re.escape(paths.name(path))
    return re.search(rf"(?<![\w.-])(?:{folder}/|(?<!\w/)){name}(?![\w-])", text) is not None
