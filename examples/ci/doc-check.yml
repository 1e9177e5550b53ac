# Copy to .github/workflows/. OWNER and REV stand for where doc-check is hosted, and a tag or commit there.
name: doc-check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  annotations:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # history proves that a cited file was renamed or deleted
          persist-credentials: false
      - uses: OWNER/doc-check@REV
        with:
          args: --all
      # Fail on whatever this pull request made false, warnings included. HEAD^ is the branch that it goes into.
      - if: github.event_name == 'pull_request'
        uses: OWNER/doc-check@REV
        with:
          args: affected --check HEAD^

  # Or send the findings to code scanning. One of the two jobs is enough.
  code-scanning:
    runs-on: ubuntu-latest
    permissions:
      actions: read # the upload needs it in a private repository
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/doc-check@REV
        with:
          sarif-file: doc-check.sarif
      - if: ${{ !cancelled() && hashFiles('doc-check.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: doc-check.sarif
