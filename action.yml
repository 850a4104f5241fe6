name: allocmatch
description: Find C and C++ memory that is not released the way it was obtained, as annotations and as SARIF.
inputs:
  database:
    description: The folder that holds compile_commands.json. By default it is looked for, and may be absent.
    default: ""
  baseline:
    description: A baseline file, if not .allocmatch-baseline.jsonl.
    default: ""
  fail-on:
    description: The findings that fail the step (warning, error or never).
    default: warning
  sarif:
    description: Where to write the SARIF report.
    default: allocmatch.sarif
runs:
  using: composite
  steps:
    - name: Build allocmatch unless it is installed
      shell: bash
      run: |
        if ! command -v allocmatch; then
          "$GITHUB_ACTION_PATH/scripts/build" -DBUILD_TESTING=OFF
          echo "$GITHUB_ACTION_PATH/build" >>"$GITHUB_PATH"
        fi
    - name: Check
      shell: bash
      # Inputs pass through the environment, so that none is read as shell syntax.
      env:
        DATABASE: ${{ inputs.database }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
      run: |
        allocmatch check --format=github --report="sarif=$SARIF" --fail-on="$FAIL_ON" \
          ${DATABASE:+"--database=$DATABASE"} ${BASELINE:+"--baseline=$BASELINE"}
