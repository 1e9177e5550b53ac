"""A glob or a fact in the configuration applies to nothing.

After a folder is renamed, its glob silently stops matching, and the files that it covered go unchecked. A `registered`
glob is in use while a file or a reference matches it, and an `exclude` glob while git ignores what it names. A
`[[fact]]` is in use while a live document says its words, so rewording the last mention shows up here.

Example: `history = ["old-notes/**"]`, with no such folder.

Cure: correct the glob or the fact's `says`, or remove it.
"""

import re
from collections.abc import Iterator

from doc_check.api import Finding, Globs, Rule, Run, Source, Span


def check(run: Run) -> Iterator[Finding]:
    source = run.config.source
    if not source:
        return
    for key, globs in _configured_globs(run):
        for glob in run.examine(globs.patterns):
            if not _applies(run, key, glob.removeprefix("!")):
                message = f"`{glob}` in `{key}` matches nothing"
                if "\\" in glob:
                    message += "; separate folders with `/`"
                yield run.finding(source, _place(source, key, glob), message, "Correct it, or remove it.")
    if not run.config.facts:
        return
    for fact in run.examine(run.facts.declared(run.corpus)):
        if fact.value and not fact.is_mentioned:
            message = f'no live document says "{fact.says}", so this `[[fact]]` holds nothing'
            yield run.finding(source, fact.span, message, "Correct `says`, or remove the fact.")


def _place(source: Source, key: str, glob: str) -> Span | None:
    key_at = re.search(rf"""(?m)^\s*["']?{re.escape(key.rpartition(".")[2])}["']?\s*=""", source.text)
    start = source.text.find(glob, key_at and key_at.start())
    if start < 0:
        return None
    return source.span(start, start + len(glob))


def _configured_globs(run: Run) -> list[tuple[str, Globs]]:
    config = run.config
    lists = [(key, getattr(config, key)) for key in ("include", "exclude", "registered", "history")]
    for override in config.overrides:
        lists.append(("override.paths", override.paths))
    for index in config.indexes:
        lists.append(("index.covers", index.covers))
    for fact in config.facts:
        lists.append(("fact.count", fact.files or Globs()))
    if config.summary:
        lists.append(("summary.sources", config.summary.sources))
    if config.graph:
        for reason, globs in config.graph.standalone.items():
            lists.append((f"graph.standalone.{reason}", globs))
        lists += [("graph.public.show", config.graph.show), ("graph.public.must-alias", config.graph.must_alias)]
    return lists


def _applies(run: Run, key: str, glob: str) -> bool:
    matcher = Globs([glob])
    if any(matcher.match(document.path) for document in run.corpus) or any(map(matcher.match, run.files.all)):
        return True
    if key == "exclude":
        place = glob.removeprefix("**/").partition("*")[0].strip("/")
        return bool(place) and (run.files.is_ignored(f"{place}/") or run.files.real(place) is not None)
    if key == "registered":
        for document in run.corpus:
            for reference in run.references.of(document):
                if any(map(matcher.match, run.references.candidates(reference))):
                    return True
    return False


RULE = Rule("idle-config", "warning", __doc__, check)
