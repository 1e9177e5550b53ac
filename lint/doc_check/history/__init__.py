"""What git remembers of files, and of the words in them. Ask through `repo.history`."""
