"""Probes from one guest without a pause, and listens for what must not reach it.

Takes a JSON plan. Creates the file `ready` after the first round, makes one whole round after the
file `stop` appears, and prints what went wrong. No datagram is sent twice, so a short outage shows.
"""

import errno
import json
import os
import select
import socket
import sys
import time

LONGEST_RUN = 400
PATIENCE = 10
PAUSE = 0.02
# Each round sends from a port of its own: the userspace tracker of Open vSwitch 3.1.0 aborts when a
# packet meets a connection that has just expired.
FIRST_PORT = 10000

plan = json.loads(sys.argv[1])
faults = set()


def open_socket(address, kind):
    return socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, kind)


def send(path, source_port):
    is_tcp = path["protocol"] == "tcp"
    probe = open_socket(path["address"], socket.SOCK_STREAM if is_tcp else socket.SOCK_DGRAM)
    probe.setblocking(False)
    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    probe.bind(("", source_port))
    probe.connect_ex((path["address"], path["port"]))
    if not is_tcp:
        probe.send(path["name"].encode())
    return probe


def is_answered(path, probe, seconds):
    waits = ([], [probe]) if path["protocol"] == "tcp" else ([probe], [])
    if not any(select.select(*waits, [], seconds)):
        return False
    # A refusal is an answer. "No route to host" comes from the sender's own kernel.
    return probe.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) in (0, errno.ECONNREFUSED)


traps = []
for address, port in plan["traps"]:
    traps.append(open_socket(address, socket.SOCK_DGRAM))
    traps[-1].bind((address, port))

paths = sorted(plan["paths"], key=lambda path: path["isOpen"])
rounds = 0
deadline = time.monotonic() + LONGEST_RUN
is_last_round = False
while not is_last_round and time.monotonic() < deadline:
    is_last_round = os.path.exists(plan["stop"])
    # The forbidden go first, so an answer to one has come by the time that the allowed are answered.
    probes = [(path, send(path, FIRST_PORT + rounds)) for path in paths]
    for path, probe in probes:
        if path["isOpen"] and not is_answered(path, probe, PATIENCE):
            faults.add(f"lost: {path['name']}")
    time.sleep(PAUSE)
    for path, probe in probes:
        if not path["isOpen"] and is_answered(path, probe, 0):
            faults.add(f"passed: {path['name']}")
        probe.close()
    while arrived := select.select(traps, [], [], 0)[0]:
        faults.update(f"passed: {trap.recv(200).decode()}" for trap in arrived)
    rounds += 1
    if rounds == 1:
        open(plan["ready"], "w").close()

if not is_last_round:
    faults.add("the watch ran out of time")
print(json.dumps({"rounds": rounds, "faults": sorted(faults)}))
