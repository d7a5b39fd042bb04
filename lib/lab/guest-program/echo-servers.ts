import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, isIPv6 } from 'node:net';
import type { Listeners } from '../guest-protocol';

const tcpPorts = new Set<number>();
const udpPorts = new Set<number>();
const addresses = new Set<string>();

export async function listen({ tcp = [], udp = [] }: Listeners): Promise<void> {
  for (const port of tcp) {
    if (tcpPorts.has(port)) continue;
    tcpPorts.add(port);
    await echoTcp(port);
  }
  for (const port of udp) {
    if (udpPorts.has(port)) continue;
    udpPorts.add(port);
    await Promise.all([...addresses].map((address) => echoUdp(address, port)));
  }
}

/** UDP needs a socket for each address, or a reply could leave from the wrong one. */
export async function listenOnAddress(address: string): Promise<void> {
  addresses.add(address);
  await Promise.all([...udpPorts].map((port) => echoUdp(address, port)));
}

async function echoTcp(port: number): Promise<void> {
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy()).pipe(socket);
  });
  await once(server.listen(port), 'listening');
}

async function echoUdp(address: string, port: number): Promise<void> {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
  // A reply that cannot be sent is a drop, which the prober will see.
  socket.on('message', (data, peer) => socket.send(data, peer.port, peer.address, () => {}));
  await once(socket.bind(port, address), 'listening');
}
