"""Every built-in kind of claim, for `run.claims`."""

from doc_check.claims.counts import COUNTS as COUNTS
from doc_check.claims.declared import FACTS as FACTS
from doc_check.claims.dependencies import DEPENDENCIES as DEPENDENCIES
from doc_check.claims.entries import ENTRIES as ENTRIES
from doc_check.claims.flags import FLAGS as FLAGS
from doc_check.claims.glob import GLOBS as GLOBS
from doc_check.claims.line import LINES as LINES
from doc_check.claims.link import LINK_TARGETS as LINK_TARGETS
from doc_check.claims.managers import MANAGERS as MANAGERS
from doc_check.claims.modules import MODULES as MODULES
from doc_check.claims.names import NAMES as NAMES
from doc_check.claims.path import PATHS as PATHS
from doc_check.claims.placed_names import PLACED_NAMES as PLACED_NAMES
from doc_check.claims.ports import PORTS as PORTS
from doc_check.claims.quote import QUOTES as QUOTES
from doc_check.claims.scope import SCOPES as SCOPES
from doc_check.claims.section import SECTIONS as SECTIONS
from doc_check.claims.section import SECTIONS_IN_COMMENTS as SECTIONS_IN_COMMENTS
from doc_check.claims.subcommands import SUBCOMMANDS as SUBCOMMANDS
from doc_check.claims.tasks import TASKS as TASKS
from doc_check.claims.tree import TREE_ROWS as TREE_ROWS
from doc_check.claims.values import VALUES as VALUES
from doc_check.claims.versions import VERSIONS as VERSIONS
