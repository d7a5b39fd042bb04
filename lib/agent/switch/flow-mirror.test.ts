import fc from 'fast-check';
import { expect, test } from 'vitest';

import { FlowMirror } from './flow-mirror';
import type { LiveFlow } from './tools';

const FLOWS = 1200;

/** As Open vSwitch does, it announces a flow that replaces another under the new cookie alone. */
function largeBridge() {
  const flows = new Map<number, LiveFlow>();
  let changed: Set<string> | undefined = new Set();
  let flowsRead = 0;
  const put = (match: number, cookie: string, actions: string) => {
    flows.set(match, { text: `${cookie} ${match} ${actions}`, cookie, owner: undefined });
    changed?.add(cookie);
  };
  for (let match = 0; match < FLOWS; match++) put(match, `0x${match % 40}`, 'drop');
  const mirror = new FlowMirror(
    {
      countFlows: async () => flows.size,
      async dump({ cookies } = {}) {
        const found = [...flows.values()].filter((at) => !cookies || cookies === `${at.cookie}/-1`);
        flowsRead += found.length;
        return found;
      },
    },
    {
      takeChangedCookies() {
        const taken = changed;
        changed = new Set();
        return taken;
      },
    },
  );
  return {
    mirror,
    put,
    remove(match: number) {
      if (flows.has(match)) changed?.add(flows.get(match)!.cookie);
      flows.delete(match);
    },
    stopAnnouncing: () => (changed = undefined),
    held: () => [...flows.values()],
    flowsRead: () => flowsRead,
  };
}

const texts = (flows: LiveFlow[]) => flows.map(({ text }) => text).sort();

test('the mirror holds what the switch does, whatever is added, replaced or deleted', async () => {
  const step = fc.record({
    kind: fc.constantFrom('put', 'put', 'remove', 'pause'),
    match: fc.integer({ min: FLOWS - 4, max: FLOWS + 3 }),
    cookie: fc.integer({ min: 36, max: 42 }),
    actions: fc.constantFrom('drop', 'NORMAL'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(step, { maxLength: 4 })), async (rounds) => {
      const bridge = largeBridge();
      for (const steps of rounds) {
        for (const { kind, match, cookie, actions } of steps) {
          if (kind === 'put') bridge.put(match, `0x${cookie}`, actions);
          else if (kind === 'remove') bridge.remove(match);
          else bridge.stopAnnouncing();
        }
        expect(texts(await bridge.mirror.read())).toEqual(texts(bridge.held()));
      }
    }),
  );
});

test('only the cookie that changed is read again', async () => {
  const bridge = largeBridge();
  await bridge.mirror.read();
  bridge.put(FLOWS, '0x99', 'drop');
  await bridge.mirror.read();
  expect(bridge.flowsRead()).toBe(FLOWS + 1);
});
