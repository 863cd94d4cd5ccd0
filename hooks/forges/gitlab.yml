# Written by `rematch init --ci gitlab`. rematch never changes this file again, so edit it freely.
# It needs no token and writes nothing to the repository, so it also runs in forks.
rematch:
  stage: @STAGE@ # one of your `stages`; GitLab starts no pipeline that has only .pre and .post
  image: python:3.12
  inherit:
    default: [tags]
  needs: []
  interruptible: true
  timeout: 10 minutes
  @RULES@
  variables:
    GIT_DEPTH: "0" # a decision is checked against the rows and the policy of its time
    # Where pip finds rematch, such as git+https://HOST/OWNER/rematch.git@COMMIT
    REMATCH_PACKAGE: @PACKAGE@
  before_script:
    - pip install --quiet "${REMATCH_PACKAGE:?set it in .gitlab/rematch.yml to where pip finds rematch}"
  script:
    # A merged-results pipeline starts on a merge with the target, whose entries are not this request's.
    - git checkout --quiet "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"
    # A branch pipeline has no target, so the branch is compared with the default branch.
    - test -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" || git fetch --quiet origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    - rematch diff "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}...HEAD" --format markdown > rematch.md
    - rematch check --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}}"
  artifacts:
    when: always
    expose_as: rematch diff
    paths: [rematch.md]
