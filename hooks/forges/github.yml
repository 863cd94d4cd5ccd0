# Written by `rematch init --ci github`. rematch never changes this file again, so edit it freely.
# It needs no secret and writes nothing to the repository, so it also runs on pull requests from forks.
name: rematch

on: pull_request

permissions:
  contents: read

concurrency:
  group: rematch-${{ github.ref }}
  cancel-in-progress: true

env:
  REMATCH_PACKAGE: "@PACKAGE@"

jobs:
  check:
    name: rematch check
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Install rematch
        run: pipx install "$REMATCH_PACKAGE"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # a decision is checked against the rows and the policy of its time
          persist-credentials: false
      - name: Check entries, decisions and rows
        run: rematch check --base "origin/$GITHUB_BASE_REF" --format github
      - name: Show what changed in the job's summary
        if: ${{ !cancelled() }}
        run: rematch diff "origin/$GITHUB_BASE_REF...HEAD" --format markdown >> "$GITHUB_STEP_SUMMARY"
