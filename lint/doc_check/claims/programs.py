"""What flags and subcommands share: whether the program that gets them is the project's own."""

from doc_check.claims.code.files import Place
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.manifests import program_names
from doc_check.claims.model import Claim
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths


class Arguments(CodeKind):
    """The context is the words that may name the program. What is given to another's program is not judged."""

    def is_ours(self, claim: Claim, snapshot: Snapshot) -> bool:
        def look_up() -> bool:
            for name in _scripts(claim):
                for path in snapshot.ending_with(name):
                    if snapshot.is_file(path):
                        return True
            return _is_installed(claim, snapshot)

        return snapshot.once(("our program", claim.context), look_up)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return not self.is_ours(claim, snapshot) or super().holds(claim, snapshot)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        if not self.is_ours(claim, snapshot):
            return []
        return super().cites(claim, snapshot)

    def is_meant(self, claim: Claim, definition: Place, then: Snapshot) -> bool:
        return paths.name(definition.file.path) in _scripts(claim) or _is_installed(claim, then)


def _is_installed(claim: Claim, snapshot: Snapshot) -> bool:
    """A flag that stands alone may be of any program of ours."""
    return not claim.context or not program_names(snapshot).isdisjoint(claim.context)


def _scripts(claim: Claim) -> list[str]:
    """The names of the files that the command may run, as `python -m shop.cli` runs `cli.py`."""
    modules = [f"{word.rpartition('.')[2]}.py" for word in claim.context]
    return [*claim.context, *modules]
