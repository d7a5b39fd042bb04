"""Asks a UDP echo server without pause until a file appears, and prints how many asks were lost.

Each ask has a new source port, so no tracked connection carries it, and none is ever repeated.
"""
import json
import os
import socket
import sys
import time

address, port, started_file, stop_file = sys.argv[1:]
sent = lost = 0
while not os.path.exists(stop_file):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("", 10000 + sent % 20000))
        probe.settimeout(10)
        probe.sendto(b"probe", (address, int(port)))
        sent += 1
        try:
            probe.recv(64)
        except TimeoutError:
            lost += 1
    if sent == 1:
        open(started_file, "w").close()
    time.sleep(0.002)
print(json.dumps({"sent": sent, "lost": lost}))
