"""knock.py ADDRESS PORT READY_FILE

Sends a datagram every millisecond, and prints the monotonic clock, in nanoseconds, at the first
echo. It makes READY_FILE once enough have gone unanswered to show that the port is closed.
"""

import socket
import sys
import time

UNANSWERED = 100
MOST = 30_000

address, port, ready_file = sys.argv[1:]
sender = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
sender.settimeout(0.001)
for sent in range(MOST):
    if sent == UNANSWERED:
        open(ready_file, "w").close()
    sender.sendto(b"knock", (address, int(port)))
    try:
        sender.recv(64)
    except socket.timeout:
        continue
    if sent < UNANSWERED:
        sys.exit(f"Port {port} was open already.")
    print(time.monotonic_ns())
    sys.exit()
sys.exit(f"Port {port} never opened.")
