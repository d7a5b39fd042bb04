import fc from 'fast-check';
import { expect, test } from 'vitest';

import { agentsFinding } from './agent/status';
import { combineFindings } from './combine';
import { findingOf } from './ovn/status';

const mostly = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, fc.constantFrom(...others));

const onAgent = fc.record({
  failure: mostly(undefined, 'broken'),
  isLive: mostly(true, false),
  problem: mostly(undefined, 'no switch'),
  generation: mostly(5, 4, 6),
  version: mostly('this', 'older'),
  state: mostly('enforced', 'waiting', 'failed'),
});
const onOvn = mostly('confirmed', 'lagging', 'unplugged');

function statusOf(agents, ports, southbound) {
  const cases = agents.map(({ failure, isLive, problem, generation, version, state }, index) => ({
    tracked: { id: 'port', object: { version: 'this' }, since: 5, failure },
    host: `host-${index}`,
    agent: { isLive, generation, report: { problem, objects: { port: { version, state } } } },
  }));
  const placementOf = (port) =>
    port === 'unplugged'
      ? undefined
      : { chassis: port, state: 'up', sequence: port === 'lagging' ? 4 : 5 };
  const ovn = findingOf(
    { interfaces: ports, counted: { count: 0, bindings: [] }, isOutstanding: false, sequence: 5 },
    { northbound: 'connected', southbound, issued: 5, translated: 5, departed: [], placementOf },
  );
  return combineFindings([ovn, agentsFinding(cases, false)]).status;
}

test('"enforced" needs the word of every chassis and agent that may hold an interface, and of one at least', () => {
  const seen = new Set();
  const few = (item) => fc.array(item, { maxLength: 2 });
  const southbound = mostly('connected', 'unreachable', 'not_configured');
  fc.assert(
    fc.property(few(onAgent), few(onOvn), southbound, (agents, ports, southbound) => {
      const hasSpoken = (each) => each.isLive && each.generation >= 5 && each.version === 'this';
      const isProven =
        agents.every(
          (each) => hasSpoken(each) && !each.failure && !each.problem && each.state !== 'failed',
        ) &&
        (ports.length === 0 || (southbound === 'connected' && !ports.includes('lagging'))) &&
        (ports.includes('confirmed') || agents.some(({ state }) => state === 'enforced'));
      const { state, lagging } = statusOf(agents, ports, southbound);
      expect(state === 'enforced').toBe(isProven);
      agents.forEach((each, index) => {
        if (!each.isLive && !each.failure) expect(lagging).toContain(`host-${index}`);
      });
      seen.add(state);
    }),
    { numRuns: 2000 },
  );
  expect([...seen].sort()).toEqual(['applied', 'enforced', 'failed', 'pending']);
});
