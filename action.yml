name: sitegen
description: Build a static site from the runs of AI code reviewers, bundle it, and apply its gate.
branding:
  icon: check-square
  color: purple

inputs:
  roots:
    description: Folders or files of reviews, one a line. The default is the project's usual ones.
    default: ""
  output:
    description: The folder to write the site in. Empty writes no site.
    default: site
  public:
    description: Withhold open issues that are critical, high, unrated or about security. Pages is public.
    default: "true"
  strict:
    description: Fail the site's build if an artifact has an error.
    default: "false"
  bundle:
    description: A .zip or .html file to write the site to as well.
    default: ""
  since:
    description: The tag, commit or date after which the bundle keeps runs.
    default: ""
  summary:
    description: Add a summary of the reviews to the job's page.
    default: "false"
  gate:
    description: Fail if the gate blocks a run that may be the newest. The log names what blocks, whatever `public` says.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        # The job's later steps keep their own Python.
        update-environment: false

    # Without the job's environment, that Python finds its own library only on GitHub's hosted runners.
    # So each step that starts it sets LD_LIBRARY_PATH for itself.
    # With -I, a module in the checkout cannot stand in for venv or pip.
    - name: Install sitegen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/sitegen-venv"
        scripts="$RUNNER_TEMP/sitegen-venv/bin"
        [ -d "$scripts" ] || scripts="$RUNNER_TEMP/sitegen-venv/Scripts"
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    # Inputs arrive as variables and are never part of the script, so no value can run as a command.
    - name: Run sitegen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_ROOTS: ${{ inputs.roots }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_PUBLIC: ${{ inputs.public }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BUNDLE: ${{ inputs.bundle }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_GATE: ${{ inputs.gate }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        sitegen="$RUNNER_TEMP/sitegen-venv/bin/sitegen"
        [ -e "$sitegen" ] || sitegen="$RUNNER_TEMP/sitegen-venv/Scripts/sitegen"

        # A mistyped `public` must not pass for false.
        is_on() {
          case "$2" in
            true | True | TRUE) return 0 ;;
            false | False | FALSE) return 1 ;;
            *) echo "::error::The input $1 must be true or false."; exit 2 ;;
          esac
        }
        public="" strict="" summary="" gate=""
        if is_on public "$INPUT_PUBLIC"; then public=1; fi
        if is_on strict "$INPUT_STRICT"; then strict=1; fi
        if is_on summary "$INPUT_SUMMARY"; then summary=1; fi
        if is_on gate "$INPUT_GATE"; then gate=1; fi

        roots=(--)
        while read -r root; do
          if [ -n "$root" ]; then roots+=("$root"); fi
        done <<< "${INPUT_ROOTS//$'\r'/}"

        if [ -n "$summary" ]; then
          "$sitegen" export markdown ${public:+--public} "${roots[@]}" >> "$GITHUB_STEP_SUMMARY"
        fi
        if [ -n "$INPUT_OUTPUT" ]; then
          "$sitegen" build ${public:+--public} ${strict:+--strict} "--output=$INPUT_OUTPUT" "${roots[@]}"
        fi
        if [ -n "$INPUT_BUNDLE" ]; then
          "$sitegen" bundle ${public:+--public} ${INPUT_SINCE:+"--since=$INPUT_SINCE"} "--output=$INPUT_BUNDLE" "${roots[@]}"
        fi
        if [ -n "$gate" ]; then
          "$sitegen" gate "${roots[@]}"
        fi
