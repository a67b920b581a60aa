"""Runs a program on a pseudo-terminal: terminal.py PROGRAM ARGUMENTS [AWAITED TYPED]...

Prints all that the terminal showed, and exits as the program did. Standard error is passed through.
"""

import fcntl
import os
import pty
import signal
import subprocess
import sys
import termios


def take_terminal():
    """So that Ctrl-C is a signal, as it is under a shell."""
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


program, arguments, *dialogue = sys.argv[1:]
signal.alarm(60)
terminal, other_end = pty.openpty()
command = [program, *arguments.split()]
child = subprocess.Popen(command, stdin=other_end, stdout=other_end, preexec_fn=take_terminal)
os.close(other_end)


def read():
    try:
        chunk = os.read(terminal, 4096)
    except OSError:  # Linux's way of saying that the program has gone.
        return b""
    sys.stdout.buffer.write(chunk)
    return chunk


unread = b""
for awaited, typed in zip(dialogue[::2], dialogue[1::2]):
    while awaited.encode() not in unread:
        unread += read() or sys.exit(f"the program never showed {awaited!r}")
    unread = unread[unread.index(awaited.encode()) + len(awaited) :]
    os.write(terminal, typed.encode())
while read():
    pass
sys.exit(child.wait())
