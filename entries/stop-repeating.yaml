text: >-
  When the same call has failed three times in a row, do not repeat it. Read the error, then change the
  call or the code, or ask. If you are waiting for something, put a sleep in the command.
class: repeated-failing-call
cues: [same error, same command, keep trying, keep running, over and over, in a loop, going in circles]
builtin: true
reason: Agents can spend a whole context on one failing command. Any other call in between lifts the block.
guard:
  action: block
  failures: 3
