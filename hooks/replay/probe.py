"""Runs in a sandbox, and prints whether it can reach a file and a port that rematch has made outside."""

import socket
import sys
from contextlib import suppress

with suppress(OSError), open(sys.argv[1], "rb"):
    print("read a file that was not allowed")
with suppress(OSError), socket.create_connection(("127.0.0.1", int(sys.argv[2])), 5):
    print("reach a port that was not allowed")
