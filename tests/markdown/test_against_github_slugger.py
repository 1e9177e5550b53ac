"""Our anchors against those of github-slugger, the package that reproduces GitHub's."""

import json
import subprocess
import sys
import unicodedata
from pathlib import Path

from doc_check.markdown.slugs import github_slug, numbered
from integrations.clients import program, require

PACKAGE = Path(sys.prefix, "share", "github-slugger", "index.js")
SCRIPT = """
const { default: Slugger, slug } = await import(process.argv[1]);
const { readFileSync } = await import("node:fs");
const [lone, repeated] = JSON.parse(readFileSync(0, "utf8"));
const slugger = new Slugger();
console.log(JSON.stringify([lone.map((title) => slug(title)), repeated.map((title) => slugger.slug(title))]));
"""


def theirs(lone, repeated):
    require(PACKAGE.exists(), "github-slugger")
    command = [program("node"), "--input-type=module", "-e", SCRIPT, PACKAGE.as_uri()]
    done = subprocess.run(
        command, input=json.dumps([lone, repeated]), capture_output=True, encoding="utf-8", check=True
    )
    return json.loads(done.stdout)


def test_every_character_is_kept_or_dropped_alike():
    # The package's table is older than Python's, so only the characters of an old Unicode are sure to be in both.
    characters = map(chr, range(sys.maxunicode + 1))
    known = [each for each in characters if unicodedata.ucd_3_2_0.category(each) not in ("Cn", "Cs", "Co")]
    titles = [f"a{each}b" for each in [*known, *"🚀🅰🄰🇰🧪"]]
    expected = theirs(titles, [])[0]
    assert [title for title, slug in zip(titles, expected, strict=True) if github_slug(title) != slug] == []


def test_repeats_are_numbered_alike():
    titles = ["Same", "Same", "Same 1", "same-1", "Same", "Step ① setup", "Area in m²", "A & B", "⚙️ Set-up", "!", "?"]
    assert list(numbered(map(github_slug, titles), "-")) == theirs([], titles)[1]
