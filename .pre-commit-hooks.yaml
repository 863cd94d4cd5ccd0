- id: rematch
  name: rematch
  description: Check the staged entries. Where `rematch init` was run, also add what is waiting.
  entry: rematch hook git pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: rematch-decide
  name: rematch decide
  description: Decide on the counters that a merge or rebase brought in.
  entry: rematch hook git post-merge
  language: python
  stages: [post-merge, post-rewrite]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
