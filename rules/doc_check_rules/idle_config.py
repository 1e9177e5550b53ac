"""A glob in the configuration applies to nothing.

After a folder is renamed, its glob silently stops matching, and the files that it covered go unchecked. A `registered`
glob is in use while a file or a reference matches it, and an `exclude` glob while git ignores what it names.

Example: `history = ["old-notes/**"]`, with no such folder.

Cure: correct the glob, or remove it.
"""

import re
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api._builtin import Globs


def check(run: Run) -> Iterator[Finding]:
    source = run.project.config.source
    if not source:
        return
    for key, glob in run.examine(_configured_globs(run)):
        if not _applies(run, key, glob.removeprefix("!")):
            key_at = re.search(rf"""(?m)^\s*["']?{re.escape(key.rpartition(".")[2])}["']?\s*=""", source.text)
            start = source.text.find(glob, key_at.start() if key_at else 0)
            span = source.span(start, start + len(glob)) if start >= 0 else None
            hint = "; separate folders with `/`" if "\\" in glob else ""
            yield run.finding(source, span, f"`{glob}` in `{key}` matches nothing{hint}", "Correct it, or remove it.")


def _configured_globs(run: Run) -> Iterator[tuple[str, str]]:
    config = run.project.config
    lists = [(key, getattr(config, key)) for key in ("include", "exclude", "registered", "history")]
    lists += [("index.covers", index.covers) for index in config.indexes]
    lists += [("summary.sources", config.summary.sources)] if config.summary else []
    if config.graph:
        lists += [(f"graph.standalone.{reason}", globs) for reason, globs in config.graph.standalone.items()]
        lists += [("graph.public.show", config.graph.show)]
    return ((key, glob) for key, globs in lists for glob in globs.patterns)


def _applies(run: Run, key: str, glob: str) -> bool:
    project, matcher = run.project, Globs([glob])
    if any(map(matcher.match, project.corpus)) or any(map(matcher.match, project.repo.files)):
        return True
    if key == "exclude":
        place = glob.removeprefix("**/").partition("*")[0].strip("/")
        return bool(place) and (project.repo.ignored(f"{place}/") or project.repo.find(place) is not None)
    documents = project.documents(project.corpus) if key == "registered" else []
    references = (reference for document in documents for reference in project.references.of(document))
    return any(matcher.match(path) for reference in references for _, path in project.resolver.readings(reference))


RULE = Rule("idle-config", "warning", __doc__, check)
