"""The hook of a replayed run: it hands the host's payload to the runner, and waits for the reply.

The two talk through files, which every sandbox lets through. A call that gets no reply is never made.
"""

import os
import sys
import time

name = f"{time.time_ns()}-{os.getpid()}"
ask, reply = (os.path.join(folder, name) for folder in sys.argv[1:3])
with open(ask, "wb") as file:
    file.write(sys.stdin.buffer.read())
os.rename(ask, f"{ask}.json")
while not os.path.exists(reply):
    if not os.path.isdir(sys.argv[2]):
        sys.exit(2)
    time.sleep(0.01)
with open(reply, "rb") as file:
    sys.stdout.buffer.write(file.read())
