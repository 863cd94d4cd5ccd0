# yamllint disable-file
# biome-ignore-all format: written by rematch !yamlfmt!:ignore
# pretty-yaml-ignore
---
# prettier-ignore
format: 1
text: Add packages with pnpm, café included.
trigger:
  stems: [install, package]
  paths: ["**/package.{json,yaml}"]
class: wrong-manager
cues: ["no", "1e10", "a, b"]
scope:
  branch: release/1.x
domain: web.forms
pinned: true
families: [gpt]
sibling_of: "no"
replaces: "1e10"
reason: "Note: twice in a week"
evidence: [{session: "0012345678901234", input: 0}, {session: ab}]
source: model
guard:
  action: block
  command: '\bnpm (i|install)\b'
procedure: |
  # Steps

  1. Run it
script: |-
  set -e
  	pnpm add x
