# 2026-12-05-provisional-46778c.yaml
# yamllint disable-file
# biome-ignore-all format: record 34e443da735d !yamlfmt!:ignore
# pretty-yaml-ignore
---
# prettier-ignore
status: provisional
text: Add packages with pnpm.
because: 4 matched sessions, no recurrence, no harm
version: 8c1d07e2
round: 1
at: 2026-12-05T16:02:11Z
by: table
format: 1
trigger:
  stems: [install]
  paths: ["**/*.json"]
class: wrong-manager
cues: [npm]
without: [{inputs: 1, sessions: 5, recurrence: 2, harm: 0}]
baseline: 00000001 1e100000
---
# 2026-12-05-kept-55a5c7.yaml
# yamllint disable-file
# biome-ignore-all format: record f49f3a4bf57d !yamlfmt!:ignore
# pretty-yaml-ignore
---
# prettier-ignore
status: kept
text: Add packages with pnpm.
because: 4 matched sessions, no recurrence, no harm
counters: {matched: 4, recurrence: 0, harm: 0}
version: 8c1d07e2
round: 1
at: 2026-12-05T16:02:11Z
by: table
format: 1
rows:
  - 0f00ba4c0ffee123-0a1b2c3d
  - 1f00ba4c0ffee123-0a1b2c3d
  - 2f00ba4c0ffee123-0a1b2c3d
  - 3f00ba4c0ffee123-0a1b2c3d
