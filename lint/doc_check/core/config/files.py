"""The files that may hold the configuration. Every run looks for them, so this imports nothing."""

OWN_FILE = ".doc-check.toml"
PYPROJECT = "pyproject.toml"


def loosely(text: str) -> str:
    """In this form our name is `doccheck`, whether it is spelled `doc-check`, `"doc_check"` or `DocCheck`."""
    return text.lower().replace("-", "").replace("_", "").replace('"', "")


def is_like_own_file(name: str) -> bool:
    """Whether whoever made the file meant it to hold our settings."""
    stem, _, suffix = loosely(name).removeprefix(".").partition(".")
    if stem.removesuffix("rc") != "doccheck":
        return False
    if suffix.startswith("toml") or suffix.endswith(".toml"):
        return not suffix.endswith((".bak", ".orig", ".example", ".sample", ".swp", "~"))
    # With no dot in front, `doc-check.json` is as likely a report, and `doc-check.yml` a workflow.
    return name.startswith(".") and (suffix in ("yaml", "yml", "ini", "cfg", "conf") or stem.endswith("rc"))


def has_our_table(pyproject: str) -> bool:
    return "[tool.doccheck" in loosely(pyproject)
