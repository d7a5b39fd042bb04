import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';

import type { Guard } from '@/lib/agent/types';
import { BridgeTools } from '@/lib/agent/switch/tools';

import { udp } from './frames';
import {
  addStation,
  arrives,
  BRIDGE,
  guardOf,
  startSwitch,
  type Station,
  type Switch,
} from './support';

const PAIR = { mac: '52:54:00:00:00:99', ip: '10.0.0.99' };

let net: Switch;
let vm: Station, peer: Station;
let generation = 0;

beforeAll(async () => {
  net = await startSwitch();
  [vm, peer] = await Promise.all([addStation(net.lab, 'vm', 11), addStation(net.lab, 'peer', 12)]);
});

afterAll(() => net.stop());

function impose(guard: Guard) {
  const objects = [{ name: 'vm', bridge: BRIDGE, port: { tap: vm.guest.device }, guard }];
  return net.host.replaceManaged({ installation: 'one', generation: ++generation, objects });
}

test.each([
  ['is shut', () => vm.v4, (): Guard => ({ kind: 'shut', reason: 'It is down.' })],
  ['loses an address pair', () => PAIR, () => filter([])],
])('nothing slips in by a learned MAC while a guest %s', async (_, endOf, guard) => {
  const end = endOf();
  const slipsIn = () => arrives(net.lab, peer, vm, (mark) => udp(peer.v4, end, mark));
  await impose(filter([PAIR]));
  // This teaches the switch where the MAC is.
  expect(await arrives(net.lab, vm, peer, (mark) => udp(end, peer.v4, mark))).toBe(true);
  expect(await slipsIn()).toBe(false);

  // The agent gets no further than writing the new flows.
  const crash = vi.spyOn(BridgeTools.prototype, 'forgetLearnedMacs').mockRejectedValue(new Error());
  onTestFinished(() => crash.mockRestore());
  await impose(guard());
  expect(crash).toHaveBeenCalled();
  expect(await slipsIn()).toBe(false);

  crash.mockRestore();
  await net.host.reconcile();
  expect(await slipsIn()).toBe(false);
  expect((await net.dump()).filter((flow) => flow.includes(end.mac))).toEqual([]);
});

function filter(pairs: (typeof PAIR)[]): Guard {
  const { bridge: _, tap: __, ...policy } = guardOf(vm).spec;
  return { kind: 'filter', policy: { ...policy, addressPairs: pairs } };
}
