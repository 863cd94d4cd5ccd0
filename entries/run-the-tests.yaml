format: 2
builtin: true
text: Before you say that a fix works, run the tests that cover it and report what they showed.
trigger:
  stems: [fix, bug, test, fail, broken, error, regression]
class: unverified-claim
cues: [untested, did you test, did you run, run the tests, without testing, without running]
reason: Agents often report success from reading the code alone. If your tests run otherwise, add that to `must`.
expect:
  when:
    edit: "*.{c,cc,cpp,cs,dart,ex,go,hs,java,js,jsx,kt,mjs,php,py,rb,rs,scala,swift,ts,tsx,zig}"
  must:
    run:
      - pytest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|bats|*tests|*test*.sh|*test*.py
      - go|cargo|dotnet|swift|mix|dart|flutter|deno|zig|bazel|sbt|stack|cabal|rails|playwright test*|nextest
      - make|just|task|mise|rake|mvn|mvnw|gradle|gradlew|composer|turbo|nx test*|*:test*|*-test*|check|verify|ci|spec
      - npm|pnpm|yarn|bun|npx|pnpx|bunx t|test*|*:test*|verify|jest|vitest|mocha|playwright
      - npm|pnpm|yarn|bun|mise|turbo run|exec test*|*:test*|*-test*|verify|ci|jest|vitest
      - uv|poetry|pdm|hatch|pipenv|pixi|bundle run|exec test*|pytest|tox|nox|rspec|rake
      - python*|uv|poetry -m pytest|unittest|tox
      - python*|php manage.py|artisan test
      - bash|sh|python*|node *test*
      - node --test
