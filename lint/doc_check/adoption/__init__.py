"""Bring doc-check into a project and its agent's loop: the logic of `init` and `hook`."""
