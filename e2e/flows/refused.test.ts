import { afterAll, beforeAll, expect, test } from 'vitest';

import { portsReached } from '../support/packets';
import {
  addStation,
  BRIDGE,
  guardOf,
  ingress,
  startSwitch,
  type Station,
  type Switch,
} from './support';

let net: Switch;
let large: Station, small: Station, peer: Station;

const states = () => net.host.status().objects.map(({ name, state }) => `${name} ${state}`);
const reached = (to: Station, ...ports: number[]) => portsReached(peer.guest, to.v4.ip, ports);
const rules = (length: number) =>
  Array.from({ length }, (_, at) => ({
    proto: 'tcp',
    ports: [`${1000 + 5 * at}-${1002 + 5 * at}`],
    from: [peer.v4.ip, ...[1, 3, 5, 7, 9].map((last) => `172.16.0.${last}`)],
  }));

let generation = 0;
function hold(ofLarge: object[], ofSmall: object[]) {
  const objects = [guardOf(large, ingress(...ofLarge)), guardOf(small, ingress(...ofSmall))].map(
    ({ metadata: { name }, spec: { tap, bridge, ...policy } }) => ({
      ...{ name, bridge, port: { tap }, whenRemoved: 'shut' as const },
      guard: { kind: 'filter' as const, policy },
    }),
  );
  return net.host.replaceManaged({ installation: 'test', generation: ++generation, objects });
}

beforeAll(async () => {
  net = await startSwitch();
  large = await addStation(net.lab, 'large', 11);
  small = await addStation(net.lab, 'small', 12);
  peer = await addStation(net.lab, 'peer', 13);
});

afterAll(() => net.stop());

test('as many rules as an object may have can share their addresses', async () => {
  await hold(rules(10_000), []);
  expect(states()).toEqual(['large enforced', 'small enforced']);
  const open = [1000, 21_481, 36_002, 50_997];
  expect(await reached(large, ...open, 1003, 50_998)).toEqual(open);
});

test("an object that the switch refuses is shut, and holds back no other's change", async () => {
  await hold(rules(1), [{ proto: 'tcp', ports: [22] }]);
  expect([await reached(large, 1000), await reached(small, 22, 80)]).toEqual([[1000], [22]]);

  const limit = ['--id=@table', 'create', 'Flow_Table', 'flow_limit=300', 'overflow_policy=refuse'];
  await net.lab.vsctl('--', ...limit, '--', 'set', 'Bridge', BRIDGE, 'flow_tables:10=@table');
  await hold(rules(200), [{ proto: 'tcp', ports: [80] }]);
  expect(states()).toEqual(['large failed', 'small enforced']);
  expect(net.host.status().objects[0]?.reason).toMatch(/kept shut.*TABLE_FULL/s);
  expect([await reached(large, 1000), await reached(small, 22, 80)]).toEqual([[], [80]]);

  await net.lab.vsctl('clear', 'Bridge', BRIDGE, 'flow_tables');
  await net.host.reconcile();
  expect(states()).toEqual(['large enforced', 'small enforced']);
  expect(await reached(large, 1000, 1003)).toEqual([1000]);
});
