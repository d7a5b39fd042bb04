import { expect } from 'vitest';

import type { Lab } from '@/lib/lab';

import { echo, fragmentedUdp, TCP_FLAGS, tcpSegment, udp } from '../flows/frames';
import { type Build, delivered, type Peer } from './stage';

export interface Service {
  protocol: 'tcp' | 'udp' | 'icmp';
  family: 4 | 6;
  port?: number;
}

let lastClientPort = 40_000;
const { syn, ack } = TCP_FLAGS;

export const nameOf = ({ protocol, family, port }: Service) =>
  `${protocol}${family}${port ? `:${port}` : ''}`;

/** Opens a connection for each service. After that, each side speaks only when the test says so. */
export async function openExchanges(lab: Lab, client: Peer, server: Peer, services: Service[]) {
  const exchanges = services.map((service) => {
    const id = ++lastClientPort;
    const near = { ...client[service.family], port: id };
    const far = { ...server[service.family], port: service.port };
    const send = (isClient: boolean, header: number[]): Build => {
      const [from, to] = isClient ? [near, far] : [far, near];
      if (service.protocol === 'udp') return (mark) => udp(from, to, mark);
      if (service.protocol === 'tcp') return (mark) => tcpSegment(from, to, header, mark);
      return (mark) => echo(from, to, isClient ? 'request' : 'reply', id, mark);
    };
    return { name: nameOf(service), send, near, far };
  });
  const speak = (isClient: boolean, header: number[]) => {
    const cases = exchanges.map(({ name, send }) => [name, send(isClient, header)]);
    const [from, to] = isClient ? [client, server] : [server, client];
    return delivered(lab, from, to, Object.fromEntries(cases));
  };

  // Every segment holds a mark of 32 bytes.
  const all = exchanges.map(({ name }) => name);
  expect(await speak(true, [syn, 100, 0])).toEqual(all);
  expect(await speak(false, [syn + ack, 500, 133])).toEqual(all);
  expect(await speak(true, [ack, 133, 533])).toEqual(all);
  return {
    all,
    /** The names of those on which the server's next packet arrives. */
    fromServer: () => speak(false, [ack, 533, 165]),
    fromClient: () => speak(true, [ack, 165, 533]),
    /** Likewise for a datagram that is too large for one frame. */
    fragmentsFromServer() {
      const cases = exchanges.map(({ name, near, far }) => [
        name,
        (mark: Buffer) => fragmentedUdp(far, near, mark),
      ]);
      return delivered(lab, server, client, Object.fromEntries(cases));
    },
  };
}
