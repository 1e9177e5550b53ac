"""Ranked search over the notes."""

# For a file that loads at launch, so that the agent looks for the notes that do not.
SEARCH_HINT = 'Before you start a task, look for notes on it: `doc-check search --all -- "a few words"`.'
