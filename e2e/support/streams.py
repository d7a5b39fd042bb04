"""Servers that speak without being asked again, and clients that ask once. Commands are lines of JSON."""
import json, os, select, socket, sys, time

TICK_SECONDS, MOST_SECONDS = 0.02, 900
listeners, subscribers, accepted, received = [], set(), [], {}


def open_socket(protocol, port):
    link = socket.socket(socket.AF_INET6, socket.SOCK_STREAM if protocol == 'tcp' else socket.SOCK_DGRAM)
    link.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
    link.bind(('::', port))
    return link


def serve(protocol, port):
    listeners.append(open_socket(protocol, port))
    if protocol == 'tcp':
        listeners[-1].listen()


def dial(protocol, address, port, source_port):
    link = open_socket(protocol, source_port)
    link.settimeout(20)
    link.connect((address if ':' in address else '::ffff:' + address, port))
    link.send(b'?')
    received[link] = 0
    return len(received) - 1


def push():
    for link in accepted:
        link.send(b'!')


COMMANDS = {'serve': serve, 'dial': dial, 'push': push, 'count': lambda: list(received.values())}
due, end = 0, time.monotonic() + MOST_SECONDS
while time.monotonic() < end:
    ready = select.select([0, *listeners, *received], [], [], TICK_SECONDS)[0]
    for link in ready:
        if link in received:
            received[link] += len(link.recv(4096))
        elif link in listeners and link.type == socket.SOCK_STREAM:
            accepted.append(link.accept()[0])
            accepted[-1].send(b'!')
        elif link in listeners:
            subscribers.add((link, link.recvfrom(4096)[1]))
    if time.monotonic() >= due:
        due = time.monotonic() + TICK_SECONDS
        for link, peer in subscribers:
            link.sendto(b'!', peer)
    if 0 in ready:
        line = os.read(0, 4096)
        if not line:
            break
        verb, *arguments = json.loads(line)
        print(json.dumps(COMMANDS[verb](*arguments)), flush=True)
