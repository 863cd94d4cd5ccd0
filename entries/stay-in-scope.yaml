format: 1
builtin: true
text: Change only what the task needs. Mention other problems that you notice instead of fixing them.
trigger:
  stems: [fix, bug, change, update, rename, only, just, small]
class: unrequested-change
cues: [unrelated, out of scope, "didn't ask", did not ask, never asked, only asked]
reason: Changes that nobody asked for make a diff hard to review, and are often reverted.
