name: doc-check
description: Check CLAUDE.md and the notes that coding agents keep. Check out with `fetch-depth` 0 first.
branding:
  icon: check-square
  color: green

inputs:
  args:
    description: More arguments, such as `--all --strict`, or `affected --check HEAD^` for the gate. Quote a path that has spaces.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  sarif-file:
    description: Write SARIF to this file, relative to that folder, in place of annotations. A check that fails leaves none.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    # -I keeps the checked repository off Python's path, so that its own `venv.py` or `pip.py` never runs.
    - name: Install doc-check
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/doc-check"
        scripts="$RUNNER_TEMP/doc-check/bin"
        [ -d "$scripts" ] || scripts="$RUNNER_TEMP/doc-check/Scripts"
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$scripts/doc-check" >> "$GITHUB_OUTPUT"

    # Inputs arrive as variables, so the shell never runs them.
    - name: Run doc-check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ steps.install.outputs.command }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        lines=$(xargs printf '%s\n' <<< "$ARGS")
        set --
        while IFS= read -r word; do
          [ -z "$word" ] || set -- "$@" "$word"
        done <<< "$lines"
        program=("$COMMAND")
        if [ "${1-}" = affected ]; then
          program+=("$1")
          shift
        fi
        if [ -n "$SARIF_FILE" ]; then
          status=0
          "${program[@]}" --format sarif "$@" > "$SARIF_FILE" || status=$?
          # A check that failed lacks findings, and uploading it would close their alerts.
          [ "$status" -le 1 ] || rm -f -- "$SARIF_FILE"
          exit "$status"
        else
          "${program[@]}" --format github "$@"
        fi
