"""A document names a function, class, environment variable or configuration key that the project's code dropped.

It also finds a name that the text places in a source file which lacks it, as ``the `Store` class in `src/base.py` ``
does. The message then says where the name is defined, if one file defines it.

For a dropped name the evidence is git's: an old version of the code defines the name, and no file has it today except
prose, logs and data. The document must also mean that definition: it names the file, or had the name when the code did.
Skills, commands and subagents are often written for any project, so they need the file's name or a call in the text.
A name that only moved is fine, and the names of libraries are left alone, as are names that the text says are gone.
When the hunk that dropped the name defines another in its place, the message names it.

Example: ``Call `load_settings()` first``, after the function became `read_config`.

Cure: write the new name, or delete the passage. `doc-check sync` hands that job to an agent.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    obsolete = {each for each, decay in run.references.obsolete(run.live_documents).items() if decay.is_one_fault}
    documents = [document for document in run.live_documents if document not in obsolete]
    claims = run.code.names(documents)
    reported = set()
    for document, mention, dropped in run.examine(claim for claim in claims if not claim.mention.is_flag):
        if dropped:
            reported.add((document, mention.start))
            yield run.finding(document, document.span(mention.start, mention.end), str(dropped), dropped.cure)
    for document, mention, path, is_missing, home in run.code.placed_names(documents):
        if is_missing and (document, mention.start) not in reported:
            message = f"`{path}` has no `{mention.name}`" + (f"; it is defined in `{home}`" if home else "")
            cure = (
                f"Name `{home}` instead." if home else "Write the name that the file has now, or the file that has it."
            )
            yield run.finding(document, document.span(mention.start, mention.end), message, cure)


RULE = Rule("unknown-symbol", "warning", __doc__, check, traits=["claim", "symbols"])
