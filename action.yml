name: agent-doctor
description: Says what went wrong in a coding agent's unattended run, in annotations and the job summary.
branding:
  icon: activity
  color: green

inputs:
  path:
    description: The saved output of `claude -p` or `codex exec --json`, or a session's log. One path to a line.
    required: true
  fail-on:
    description: Fail on a finding of at least this severity (low, medium or high), or `never`.
    default: high
  baseline:
    description: A file from `agent-doctor diagnose --write-baseline`, whose findings are hidden.
    default: ""
  review:
    description: Whether the job summary also gets `agent-doctor review`, with what to look at, the changed files and the last checks.
    default: "false"

outputs:
  review:
    description: The path of the review in Markdown, for the description of a pull request.
    value: ${{ steps.diagnose.outputs.review }}
  report:
    description: The path of the diagnosis in Markdown, for a comment on a pull request.
    value: ${{ steps.diagnose.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build agent-doctor
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/ready.mjs
    - name: Diagnose
      id: diagnose
      shell: bash
      # Inputs pass through variables, so that no value is read as shell code.
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_REVIEW: ${{ inputs.review }}
        INPUT_BASELINE: ${{ inputs.baseline }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.mjs"
