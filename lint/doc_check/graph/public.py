"""The graph as it may be published: closed by default, and refused if a hidden name would show.

Paths and globs are compared in composed form: a file system may store an accent apart from its letter, and
`!café/**` must still hide that folder.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import NoReturn

from doc_check.core import paths, words
from doc_check.core.config.model import GraphSettings
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import Globs
from doc_check.core.terminal import is_in_ci
from doc_check.core.text import printable
from doc_check.files.disk import composed
from doc_check.graph.build import Graph, Node
from doc_check.graph.leaks import folded, mentions
from doc_check.graph.shape import order_by_shape

# A field that is not named here stays private. A date or a length could single out a hidden document.
_PUBLIC_FIELDS = ("id", "launch", "superseded", "orphan", "unlinked", "island")


def public_graph(graph: Graph, settings: GraphSettings) -> Graph:
    """Figures and layout must be made from the result, never from `graph`, so that they too tell nothing."""
    files = {node.id for node in graph.nodes}
    everything = files | _folders_of(files)
    aliases = _aliases(everything, settings)
    if missing := _needing_an_alias(files, settings.must_alias.patterns) - aliases.keys():
        refuse("`must-alias` matches what has no alias", missing, "Give each one a name under [graph.public.aliases].")
    shown = _shown(files - aliases.keys(), settings.show.patterns) - aliases.keys()
    stripped = _stripped(graph, settings, shown)
    names = {path: paths.name(path) for path in shown} | aliases
    secrets = _secrets(graph, everything - shown, shown, aliases, settings.allow)
    if leaks := set(mentions(secrets, _texts(stripped, names, settings))):
        cure = "Reword or hide what holds the name. If it is no secret, list it in `allow` under [graph.public]."
        refuse("the public export would show a hidden name", leaks, cure)
    names = _with_numbers(stripped, everything, names)
    ids, nodes = {"": ""}, {}
    for path in sorted(everything):  # a folder comes before what it holds
        ids[path] = paths.child(ids[paths.parent(path)], names[path])
    for node in stripped.nodes:
        if ids[node.id] in nodes:
            refuse("two files would be published under one path", [ids[node.id]], "Change [graph.public.aliases].")
        nodes[ids[node.id]] = node._replace(id=ids[node.id])
    edges = []
    for edge in stripped.edges:
        edges.append(edge._replace(source=ids[edge.source], target=ids[edge.target]))
    return Graph(sorted(nodes.values()), sorted(edges))


def refuse(why: str, faults: Iterable[str], cure: str) -> NoReturn:
    """The faults hold hidden names, and a CI log may be as public as the export."""
    if is_in_ci():
        faults = ["The names are kept out of a CI log: run the same command on your own machine."]
    raise DocCheckError("\n  ".join([f"{why}, so nothing was written", *map(printable, sorted(faults))]) + f"\n{cure}")


def _folders_of(files: set[str]) -> set[str]:
    return paths.lineages(map(paths.parent, files)) - {""}


def _matching(patterns: Iterable[str], candidates: set[str], ending: str = "") -> set[str]:
    """Folders need the ending `/`."""
    globs = Globs(map(composed, patterns))
    return {path for path in candidates if globs.match(composed(path) + ending)}


def _aliases(everything: set[str], settings: GraphSettings) -> dict[str, str]:
    """A configured key is a path; failing that, a name at any depth."""
    by_path = {}
    for key, alias in settings.aliases.items():
        by_path[composed(key.removeprefix("./").strip("/"))] = alias
    found, existing = {}, set(map(composed, everything))
    for path in everything:
        whole, name = composed(path), composed(paths.name(path))
        if whole in by_path:
            found[path] = by_path[whole]
        elif name in by_path and name not in existing:
            found[path] = by_path[name]
    return found


def _needing_an_alias(files: set[str], patterns: Collection[str]) -> set[str]:
    """`clients/*` names what lies directly in that folder, though as a filter it also covers all beneath those."""
    covered_files, covered_folders = _matching(patterns, files), _matching(patterns, _folders_of(files), "/")
    found = set()
    for glob in patterns:
        matched = _matching([glob], covered_files) | _matching([glob], covered_folders, "/")
        for path in matched:
            if glob.rstrip("/").endswith("**") or paths.parent(path) not in matched:
                found.add(path)
    return found


def _shown(files: set[str], patterns: Collection[str]) -> set[str]:
    """A glob such as `README.md` matches at any depth, and so is no consent to publish the folders above it."""
    shown = _matching(patterns, files)
    rooted = []
    for glob in patterns:
        if "/" in glob.rstrip("/") and not glob.startswith(("**/", "!")):
            rooted.append(glob)
    return shown | _folders_of(_matching(rooted, shown)) | _matching(patterns, _folders_of(shown), "/")


def _stripped(graph: Graph, settings: GraphSettings, shown: set[str]) -> Graph:
    """With no word that describes a hidden document, or that a document chose. Paths are still the real ones."""
    revealing = {node.reason for node in graph.nodes if node.id not in shown}
    reasons = {}
    for number, reason in enumerate(settings.standalone, 1):
        if reason in revealing:
            reasons[reason] = f"reason {number}"
    nodes, edges = [], set()
    for node in graph.nodes:
        fields = {name: getattr(node, name) for name in _PUBLIC_FIELDS}
        if node.id in shown:
            fields["title"] = node.title
        nodes.append(Node(**fields, reason=reasons.get(node.reason, node.reason)))
    for edge in graph.edges:
        if edge.relation not in ("", *settings.relations):
            edge = edge._replace(relation="other")
        edges.add(edge)
    return Graph(nodes, sorted(edges))


def _secrets(graph: Graph, hidden: set[str], shown: set[str], aliased: Iterable[str], allow: Iterable[str]) -> set[str]:
    def key(name: str) -> str:
        return folded(paths.without_markdown_suffix(name))

    # Where a shown file or folder has the very same name, publishing that name was asked for.
    published = set(map(paths.name, shown))
    names = (set(map(paths.name, hidden)) - published) | set(map(paths.name, aliased))
    harmless, blank = set(map(key, published)), words.pattern("graph.blank-title")
    for node in graph.nodes:
        if node.id in hidden and folded(node.title) not in harmless and not blank.fullmatch(node.title):
            names.add(node.title)
    allowed, conventional = set(map(key, allow)), words.pattern("graph.conventional")
    secrets = set()
    for name in names:
        if key(name) not in allowed and not conventional.fullmatch(key(name)):
            secrets |= {name, paths.without_markdown_suffix(name)}
    return secrets


def _texts(graph: Graph, names: dict[str, str], settings: GraphSettings) -> dict[str, str]:
    """Every text in the export that is not ours, by its place. Our own words are the same for any project."""
    texts = {f"the public name of {path}": name for path, name in names.items()}
    for node in graph.nodes:
        texts[f"the title of {node.id}"] = node.title
        if node.reason in settings.standalone:
            texts[f"the reason `{node.reason}`"] = node.reason
    for edge in graph.edges:
        if edge.relation in settings.relations:
            texts[f"the relation `{edge.relation}`"] = edge.relation
    return texts


def _with_numbers(graph: Graph, everything: set[str], names: dict[str, str]) -> dict[str, str]:
    """Adds a name for each path that has none. `graph` decides the numbers, so it must hold no secret but its paths."""
    labels, prefixes = {}, {}
    arcs = [(edge.source, edge.target, f"{edge.kind} {edge.relation}") for edge in graph.edges]
    for path in everything:
        labels[path], prefixes[path] = ascii(names.get(path)), "anon-dir"
        if "/" in path:
            arcs.append((paths.parent(path), path, "holds"))
    for node in graph.nodes:
        labels[node.id], prefixes[node.id] = ascii(node._replace(id=names.get(node.id, ""))), "anon"
    # For the rare tie that shape leaves open. To test a guess against it takes every hidden path at once.
    secret = sha256(ascii(sorted(everything)).encode()).digest()
    names, taken, last = dict(names), set(names.values()), Counter[str]()
    for path in order_by_shape(labels, arcs, lambda path: sha256(secret + ascii(path).encode()).digest()):
        prefix = prefixes[path]
        while path not in names:
            last[prefix] += 1
            if f"{prefix}-{last[prefix]}" not in taken:
                names[path] = f"{prefix}-{last[prefix]}"
    return names
