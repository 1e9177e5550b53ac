- id: doc-check
  name: doc-check
  description: Check CLAUDE.md and the notes that coding agents keep.
  entry: doc-check
  language: python
  # Deleting a source file can break a document, and pre-commit passes no deleted file to a hook.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: doc-check-affected
  name: doc-check affected --check
  description: Stop a commit that makes a claim in the documents false.
  entry: doc-check affected --check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
