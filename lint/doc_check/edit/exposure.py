"""Text that moves must stay as private as it was, and must stay in the repository if it was there."""

import re
from collections.abc import Sequence

from doc_check.core import paths
from doc_check.files.tree import Repo

# A folder that holds one of these is built into a site, with all the Markdown below it.
_SITE_FILES = ("_config.yml", "CNAME", ".nojekyll", "conf.py", ".vitepress", ".vuepress", "mint.json", "_quarto.yml")
# Each of these builds folders beside itself.
_SITE_BUILDERS = {
    "docs": ("docusaurus.config.js", "docusaurus.config.ts", "zensical.toml", "astro.config.mjs"),
    "src": ("book.toml", "astro.config.mjs"),
    "content": ("hugo.toml", "hugo.yaml"),
}
_MKDOCS_FOLDER = re.compile(r"""(?m)^docs_dir:\s*["']?([^\s"']+)""")


def exposure(repo: Repo, sources: Sequence[str], targets: Sequence[str], is_copy: bool = False) -> str | None:
    """Why text from the sources must not be written to the targets. A mere copy may go where git ignores it."""
    everything = [*sources, *targets]
    ignored = set(repo.kept_out_of_git(everything))
    filters = {}
    if repo.git:
        filters = repo.git.filters(everything)
    hidden = _with_hidden_edits(repo, sources)
    for target in targets:
        site = _site_over(repo, target)
        for source in sources:
            if target in ignored and source not in ignored and not is_copy:
                return f"git ignores {target}, so the text would leave the repository"
            if target in ignored:
                continue
            if source in ignored:
                return f"git ignores {source}, and does not ignore {target}"
            if source in hidden:
                return f"git is told to overlook the edits to {source}, and would commit them in {target}"
            if source in filters and filters.get(target) != filters[source]:
                return (
                    f"git stores {source} through the filter `{filters[source]}`, which may encrypt it, "
                    f"and would not store {target} so; give it the same attributes in .gitattributes"
                )
            # Where a site's settings name the source, they most likely leave it out.
            if site and (not _site_over(repo, source) or paths.name(source) in (repo.text(site) or "")):
                return f"the site of {site} would publish {target}, and {source} is no part of it"
    return None


def _with_hidden_edits(repo: Repo, files: Sequence[str]) -> set[str]:
    """Those that differ from what git tracks, and are marked `skip-worktree` or `assume-unchanged`."""
    git, unwatched = repo.git, repo.listing.unwatched.intersection(files)
    if not git or not unwatched:
        return set()
    return repo.private(unwatched.intersection(repo.once("staged blobs", git.staged_files)))


def _site_over(repo: Repo, path: str) -> str | None:
    """The file that marks the site which this one would be part of. Site builders skip hidden folders."""
    for folder in paths.lineage(paths.parent(path)):
        below = paths.relative(path, folder)
        if below.startswith("."):
            return None
        names = [*_SITE_FILES, *_SITE_BUILDERS.get(below.partition("/")[0], ())]
        for name in names:
            if repo.has_entry(paths.child(folder, name)):
                return paths.child(folder, name)
        for name in "mkdocs.yml", "mkdocs.yaml":
            if (text := repo.text(paths.child(folder, name))) is not None:
                pages = paths.join(folder, "docs")
                if named := _MKDOCS_FOLDER.search(text):
                    pages = paths.join(folder, named[1])
                if pages is not None and paths.is_within(path, pages):
                    return paths.child(folder, name)
    return None
