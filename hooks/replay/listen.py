"""The first program in a Linux sandbox, which has no network but a loopback interface of its own.

It opens listening sockets there, hands them to rematch outside, and then becomes the real program.
Arguments: the descriptor of a socket that leads to rematch, HOST:PORT,HOST:PORT,... and the command.
"""

import errno
import os
import signal
import socket
import sys

with socket.socket(fileno=int(sys.argv[1])) as channel:
    for number, place in enumerate(sys.argv[2].split(",")):
        host, _, port = place.replace("localhost", "127.0.0.1").rpartition(":")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            with socket.create_server((host, int(port)), family=family) as listener:
                socket.send_fds(channel, [bytes([number])], [listener.fileno()])
        except OSError as error:
            if error.errno != errno.EADDRINUSE:  # as when both localhost and 127.0.0.1 were allowed
                sys.exit(f"rematch: the sandbox cannot pass {place} on ({error.strerror})")
# Python ignores these two, and a program would inherit that.
for each in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(each, signal.SIG_DFL)
os.execv(sys.argv[3], sys.argv[3:])
