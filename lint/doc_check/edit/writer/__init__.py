"""The one way to change a user's files: under one lock, with a journal, and never over bytes that have changed.

Every check asks whether there is a journal, so this module imports nothing more.
"""

import os

from doc_check.files.location import Location

JOURNAL = "journal.json"  # in the state folder
OLDER_JOURNAL = "splits/unfinished.json"  # where the first release kept a split's undo record while it wrote


def has_journal(location: Location) -> bool:
    folder = location.state_folder
    return os.path.exists(f"{folder}/{JOURNAL}") or os.path.exists(f"{folder}/{OLDER_JOURNAL}")
