"""A generated wiki with topics, hubs, superseded notes and orphans. `python sample_wiki.py FOLDER` writes one."""

import random
import sys
from collections import defaultdict
from pathlib import Path

CONFIG = """include = ["wiki/**"]

[graph]
relations = ["parent", "supersedes"]

[graph.standalone]
logs = ["wiki/logs/**"]
templates = ["wiki/templates/**"]
"""
TOPICS = {
    "billing": 20,
    "search": 17,
    "accounts": 14,
    "deploy": 13,
    "storage": 12,
    "mobile": 10,
    "reports": 8,
    "mail": 6,
}


def sample_wiki(nodes=757, edges=1895):
    """Files by path, with exactly that many nodes and edges. A quarter are orphans, and six have no reason."""
    chance = random.Random(7)
    orphans = [f"wiki/{topic}/draft.md" for topic in list(TOPICS)[:6]]
    orphans += [f"wiki/{'logs' if n % 8 else 'templates'}/{n}.md" for n in range(nodes * 192 // 757 - 6)]
    topics = {topic: [f"wiki/{topic}/{topic}.md"] for topic in TOPICS}
    links = {("CLAUDE.md", "wiki/glossary.md"): "import"} | {("CLAUDE.md", notes[0]): "" for notes in topics.values()}
    for n in range(nodes - len(orphans) - len(topics) - 2):
        [topic] = chance.choices(list(TOPICS), TOPICS.values())
        note = f"wiki/{topic}/{topic}-{n}.md"
        relation = "supersedes" if n % 30 == 29 and len(topics[topic]) > 1 else "parent" if n % 3 == 0 else ""
        links[note, topics[topic][-1] if relation == "supersedes" else _early(chance, topics[topic])] = relation
        topics[topic].append(note)
    while len(links) < edges:
        own, other = chance.choices(list(topics.values()), TOPICS.values(), k=2)
        source, roll = chance.choice(own), chance.random()
        target = "wiki/glossary.md" if roll < 0.16 else _early(chance, other if roll < 0.22 else own)
        if source != target:
            links.setdefault((source, target), "")
    return {".doc-check.toml": CONFIG, **_written(links, orphans)}


def _early(chance, notes):
    """Older notes gather more links."""
    return notes[int(len(notes) * chance.random() ** 3)]


def _written(links, orphans):
    fields, bodies = defaultdict(str), defaultdict(str)
    for (source, target), kind in links.items():
        if kind in ("parent", "supersedes"):
            fields[source] = f"---\n{kind}: {target}\n---\n"
        else:
            bodies[source] += f"@{target}\n\n" if kind == "import" else f"See [this](/{target}).\n\n"
    notes = sorted({*orphans, *(end for link in links for end in link)})
    return {
        note: f"{fields[note]}# {Path(note).stem.replace('-', ' ').capitalize()}\n\n{bodies[note]}" for note in notes
    }


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, "utf-8")


if __name__ == "__main__":
    write(sys.argv[1], sample_wiki())
