"""Inputs that reach most of each target's syntax, for the fuzzer to start from."""

DOCUMENT = """\
---
paths:
  - "src/**/*.{ts,tsx}"
parent: "[[a#b]]"
relations: {x: [docs/a.md, *y]}
---
# Title <a id="pin"></a> {#named}

<!-- Never do this. --> @docs/a.md, (@a\\ b.md) [[note#Part|text]] <!-- doc-check: ignore[line-limit] -->

> - [a](<docs/a.md#top> "t") ![b][r] `src/a.py:5-6` **`docs/
>   a.md`** "Title" and docs/a.md § 7.2 (not yet implemented)
>\tlazy \\* &amp; <https://example.invalid> 규칙.md의 「절」

1. `cd web && npm run dev --filter=x`, `make -C docs html`, `just fmt`

   | a | `b\\|c` |
   |---|:-:|
   | @x.md | ./run.sh |

<!--#summary-->
Setext
---
<!--#/summary-->

```sh
$ python tools/a.py --mode > out.txt <<EOF
EOF
```

~~~
src/
├── api/   # note
│   └── a.py
~~~

<details><img src='a.png'>

</details>

[r]: <docs/A.md>
""".encode()
FILES = [
    DOCUMENT,
    DOCUMENT[:150],
    b"# Top\n## 7. Title\n[x](../CLAUDE.md#gone)\n",
    b"A = x y\n-include $(wildcard *.mk)\n.PHONY: all\n$(A) t-%: a \\\n b\n\ttrue\n",
    b"import 'justfile'\nalias f := fmt\n@fmt a='b':\n  true\n",
    b'{"name": "x", "scripts": {"dev": "x"}}',
    b"dist/\n!*.[ab]\n\\#x\n",
    b'registered = ["*.md"]\nbaseline = "baseline.json"\n[graph]\nrelations = ["parent"]\n'
    b'[summary]\nsources = ["docs/*"]\n'
    b'[[index]]\nfile = "CLAUDE.md"\ncovers = ["docs/**"]\ncontaining = "Top"\n[limits]\nlines = 9\n',
    b'{"claudeMdExcludes": ["**/{a,b}.md"]}',
    b'{"version": 1, "entries": [{"path": "a", "rule": "line-limit", "subject": "", "count": 1}]}',
]
HISTORY = b"# T\n\n## Style\n\nSee below.\n\n## Session history\n\n" + b"**2026-03-01 - a** [x](#style)\nDone.\n\n" * 4
CODE = b'class A:\n    def run(self):\n        add_argument("--mode")\n        os.environ["A_B"]\nkey = 1\n'
PARAGRAPHS = DOCUMENT.split(b"\n\n")
SEEDS = {
    "markdown": [DOCUMENT, *PARAGRAPHS],
    "references": [DOCUMENT, *PARAGRAPHS],
    "project": [b"\n=====\n".join(FILES), b"\n=====\n".join(FILES[:7]), *PARAGRAPHS],
    "split": [DOCUMENT + HISTORY, HISTORY, HISTORY + b'\n=====\nversion = 1\nsource = "CLAUDE.md"\nmax-lines = 12\n'],
    "code": [
        CODE + b"\n=====\n" + CODE.replace(b"mode", b"profile"),
        b"cd a && env X=1 git -C b commit -m 'c'; bash -c \"git commit\"",
        b'{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "x"}]}]}}',
        b"# note\nrepos:\n  - repo: local\n    hooks: [{id: a}]\nci: {}\n",
    ],
}
