import { afterAll, beforeAll } from 'vitest';

import { BROADCAST, type End } from './frames';
import {
  addStation,
  arrives,
  guardOf,
  ingress,
  startSwitch,
  type Station,
  type Switch,
} from './support';

export let net: Switch;
/** `a` and `b` are guarded, `open` is not. */
export let a: Station, b: Station, open: Station;

export const B_RULES = ingress({ proto: 'tcp', ports: [22, 80] }, { proto: 'udp', ports: [53] });
export const OTHER_MAC = '52:54:00:00:00:99';
export const EVERYONE = { mac: BROADCAST, ip: '255.255.255.255' };
export const ALL_NODES = { mac: '33:33:00:00:00:01', ip: 'ff02::1' };

export const at = (end: End, port: number) => ({ ...end, port });
export const reaches = (from: Station, to: Station, build: (mark: Buffer) => Buffer | Buffer[]) =>
  arrives(net.lab, from, to, build);
export const guard = (specOfA: object = {}, specOfB: object = B_RULES) =>
  net.host.apply([guardOf(a, specOfA), guardOf(b, specOfB)]);

/** Gives the calling test file a switch with the three stations. */
export function useStations() {
  beforeAll(async () => {
    net = await startSwitch();
    [a, b, open] = await Promise.all([
      addStation(net.lab, 'a', 11),
      addStation(net.lab, 'b', 12),
      addStation(net.lab, 'open', 13),
    ]);
  });

  afterAll(() => net.stop());
}
