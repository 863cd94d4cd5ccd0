format: 1
builtin: true
text: Before you say that a fix works, run the tests that cover it and report what they showed.
trigger:
  stems: [fix, bug, test, fail, broken, error, regression]
class: unverified-claim
cues: [untested, did you test, did you run, run the tests, without testing, without running]
reason: Agents often report success from reading the code alone.
