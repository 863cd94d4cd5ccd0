# Written by `rematch init --ci github`. rematch never changes this file again, so edit it freely.
# It needs no secret and writes nothing to the repository, so it also runs on pull requests from forks.
name: rematch

on: [pull_request, merge_group]

permissions:
  contents: read

concurrency:
  group: rematch-${{ github.ref }}
  cancel-in-progress: true

env:
  # Where pip finds rematch, such as git+https://HOST/OWNER/rematch.git@COMMIT
  REMATCH_PACKAGE: @PACKAGE@
  QUEUE_BASE: ${{ github.event.merge_group.base_sha }} # a merge queue sets no GITHUB_BASE_REF

jobs:
  check:
    name: rematch check
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Install rematch
        run: pipx install "${REMATCH_PACKAGE:?set it in .github/workflows/rematch.yml to where pip finds rematch}"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # a decision is checked against the rows and the policy of its time
          persist-credentials: false
      - name: Check entries, decisions and rows
        run: rematch check --base "${QUEUE_BASE:-origin/$GITHUB_BASE_REF}" --format github
      - name: Show what changed in the job's summary
        if: ${{ !cancelled() }}
        run: rematch diff "${QUEUE_BASE:-origin/$GITHUB_BASE_REF}...HEAD" --format markdown >> "$GITHUB_STEP_SUMMARY"
