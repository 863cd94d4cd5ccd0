# Written by `rematch init --ci github --weekly`. rematch never changes this file again, so edit it freely.
# It reads only what Git holds. It needs no secret and writes nothing to the repository.
name: rematch weekly

on:
  schedule:
    - cron: "17 6 * * 1" # Mondays, 06:17 UTC
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where pip finds rematch, such as git+https://HOST/OWNER/rematch.git@COMMIT
  REMATCH_PACKAGE: @PACKAGE@

jobs:
  audit:
    name: rematch audit
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Install rematch
        run: pipx install "${REMATCH_PACKAGE:?set it in .github/workflows/rematch-weekly.yml to where pip finds rematch}"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the history says when each rule was written
          persist-credentials: false
      - name: Show the team's audit in the job's summary
        run: rematch audit --no-model --format markdown >> "$GITHUB_STEP_SUMMARY"
