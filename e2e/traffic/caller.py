"""Makes short connections, each from a port or with an id of its own, and prints how many were answered.

The argument is JSON: {"calls": [[protocol, address, first port, last port, rounds]], "rate": per second}.
"""
import json, select, socket, struct, sys, time

PATIENCE_SECONDS, FIRST_SOURCE, SOURCES = 0.8, 33000, 27000
order = json.loads(sys.argv[1])
waiting, poller, answered, made = {}, select.poll(), 0, order.get('skip', 0)


def echo_request(family, number):
    kind = 8 if family == socket.AF_INET else 128
    total = (kind << 8) + number
    return struct.pack('!BBHHH', kind, 0, ~((total & 0xFFFF) + (total >> 16)) & 0xFFFF, number, 0)


def call(protocol, address, port, number):
    family = socket.AF_INET6 if ':' in address else socket.AF_INET
    if protocol == 'icmp':
        with socket.socket(family, socket.SOCK_RAW, 1 if family == socket.AF_INET else 58) as link:
            return link.sendto(echo_request(family, number), (address, 0))
    link = socket.socket(family, socket.SOCK_STREAM if protocol == 'tcp' else socket.SOCK_DGRAM)
    link.setblocking(False)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    link.bind(('', number))
    link.connect_ex((address, port))
    if protocol == 'udp':
        link.send(b'?')
    waiting[link.fileno()] = (link, time.monotonic())
    poller.register(link, select.POLLOUT if protocol == 'tcp' else select.POLLIN)


def finish(number):
    poller.unregister(number)
    waiting.pop(number)[0].close()


def collect(seconds):
    global answered
    for number, events in poller.poll(max(seconds, 0) * 1000):
        answered += not events & select.POLLERR
        finish(number)
    while waiting and time.monotonic() - next(iter(waiting.values()))[1] > order.get('patience', PATIENCE_SECONDS):
        finish(next(iter(waiting)))


due = time.monotonic()
for protocol, address, first, last, rounds in order['calls']:
    for port in list(range(first, last + 1)) * rounds:
        call(protocol, address, port, FIRST_SOURCE + made % SOURCES)
        made, due = made + 1, due + 1 / order['rate']
        collect(0)
        while time.monotonic() < due:
            collect(due - time.monotonic())
while waiting:
    collect(0.05)
print(answered)
