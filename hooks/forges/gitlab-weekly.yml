# Written by `rematch init --ci gitlab --weekly`. rematch never changes this file again, so edit it freely.
# It reads only what Git holds. It needs no token and writes nothing to the repository.
# To start it, add a weekly schedule with the variable REMATCH_AUDIT=1 under Build > Pipeline schedules.
rematch-weekly:
  stage: @STAGE@ # one of your `stages`
  image: python:3.12
  inherit:
    default: [tags]
  needs: []
  timeout: 10 minutes
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $REMATCH_AUDIT
  variables:
    GIT_DEPTH: "0" # the history says when each rule was written
    # Where pip finds rematch, such as git+https://HOST/OWNER/rematch.git@COMMIT
    REMATCH_PACKAGE: @PACKAGE@
  before_script:
    - pip install --quiet "${REMATCH_PACKAGE:?set it in .gitlab/rematch-weekly.yml to where pip finds rematch}"
  script:
    - rematch audit --no-model --format markdown > rematch-audit.md
    - cat rematch-audit.md # GitLab has no job summary
  artifacts:
    when: always
    paths: [rematch-audit.md]
