"""Fuzz one target with atheris for ten minutes: python tests/fuzz/run.py TARGET [libFuzzer options]

Add the input of each crash to CRASHES in test_kept_inputs.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["doc_check", "doc_check_rules", "split_claude_md"]):
    from seeds import SEEDS
    from targets import TARGETS

    import doc_check_rules  # noqa: F401

name, *options = sys.argv[1:]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(SEEDS[name]):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], "-max_total_time=600", "-timeout=20", "-max_len=4000", *options, corpus], TARGETS[name])
    atheris.Fuzz()
