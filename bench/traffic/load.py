"""Loads the switch between two guests, for a bounded time, and prints a rate.

  serve SECONDS               takes connections on the ports below, and throws their bytes away
  stream ADDRESS SECONDS      megabits a second over one connection
  connect ADDRESS SECONDS     connections a second, one after another
  flood ADDRESS SECONDS       datagrams a second, each of a new connection
"""
import itertools, selectors, socket, sys, time

# Many, since OVS 3.1.0's userspace conntrack can abort on a connection that repeats a recent one's ports.
PORTS = range(9000, 9016)
verb, *_, seconds = sys.argv[1:]
address, end = sys.argv[2], time.monotonic() + float(seconds)


def serve():
    selector, space = selectors.DefaultSelector(), bytearray(1 << 20)
    for port in PORTS:
        selector.register(socket.create_server(('', port)), selectors.EVENT_READ, 'listener')
    print('ready', flush=True)
    while time.monotonic() < end:
        for key, _ in selector.select(1):
            if key.data:
                selector.register(key.fileobj.accept()[0], selectors.EVENT_READ)
            elif not key.fileobj.recv_into(space):
                selector.unregister(key.fileobj).fileobj.close()


def stream():
    block, sent = bytes(1 << 16), 0
    with socket.create_connection((address, PORTS[0]), 10) as link:
        while time.monotonic() < end:
            sent += link.send(block)
    return sent * 8 / 1e6


def connect():
    # The clock moves faster than the ports are used, so no run repeats those of the last minute.
    first = int(time.monotonic() * 500)
    for count in itertools.count():
        if time.monotonic() >= end:
            return count
        turn, at = divmod(count, len(PORTS))
        with socket.socket() as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            link.bind(('', 1024 + (first + turn) % 31000))
            link.settimeout(10)
            link.connect((address, PORTS[at]))


def flood():
    for count in itertools.count(0, 1000):
        if time.monotonic() >= end:
            return count
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
            for port in range(count % 60000 + 1, count % 60000 + 1001):
                link.sendto(b'?', (address, port))


print(({'serve': serve, 'stream': stream, 'connect': connect, 'flood': flood}[verb]() or 0) / float(seconds))
