import { expect, test } from 'vitest';

import { damaged, fuzz, unlessRefused } from '@/e2e/support/fuzz';

import { readDump, readOwnersOfMissing, UnreadableFlowsError } from './flow-dump';

// In the forms that ovs-ofctl 3.1 prints.
const DUMP = `priority=200,tcp actions=learn(table=5,cookie=0x5053c00000000001,NXM_OF_ETH_DST[]),NORMAL
 cookie=0x5053c000f78a3959, priority=115,reg7=0,in_port=1 actions=drop
 cookie=0x5053c00112345678, table=11, priority=90,reg6=0xc001 actions=drop
actions=NORMAL
`;
const WITH_COUNTERS = `OFPST_FLOW reply (OF1.4) (xid=0x2): flags=[more]
 cookie=0x5053c000f78a3959, duration=0.2s, table=0, n_packets=0, n_bytes=0, priority=90 actions=drop
OFPST_FLOW reply (OF1.4) (xid=0x2):
 cookie=0x0, duration=0.098s, table=0, n_packets=0, n_bytes=0, priority=0 actions=NORMAL
`;
const ASKED = ['cookie=0x5053c00112345678,table=10,priority=90,reg6=0xc001 actions=drop'];
const MISSING = '+table=10 priority=90,reg6=0xc001 cookie=0x5053c00112345678 actions=drop\n';
const SURPLUS = '-priority=102,reg7=0 cookie=0x5053c000f78a3959 actions=drop\n';

const ownersOfMissing = (output: string, differs = true) => [
  ...readOwnersOfMissing(output, { differs, asked: ASKED }),
];

test('a flow is ours by its own cookie, and not by one in its actions', () => {
  expect(readDump(DUMP).map(({ owner }) => owner)).toEqual([undefined, 0xc000, 0xc001, undefined]);
  expect(readDump(WITH_COUNTERS).map(({ owner }) => owner)).toEqual([0xc000, undefined]);
});

test('a flow is missing unless the switch has it too, and the exit code must agree', () => {
  expect(ownersOfMissing(SURPLUS + MISSING)).toEqual([0xc001]);
  expect(ownersOfMissing(MISSING.replace('+', '-') + MISSING)).toEqual([]);
  expect(ownersOfMissing('', false)).toEqual([]);
  expect(() => ownersOfMissing('')).toThrow(UnreadableFlowsError);
  expect(() => ownersOfMissing(MISSING, false)).toThrow(UnreadableFlowsError);
});

test('a damaged dump is refused, or loses no line and gives no flow to a cookie that it lacks', () => {
  fuzz(500, damaged([DUMP, WITH_COUNTERS], { reEncoded: true }), ({ text }) => {
    const flows = unlessRefused(UnreadableFlowsError, () => readDump(text));
    if (!flows) return;
    const lines = text
      .split('\n')
      .filter((line) => line && !/^OFPST_FLOW(?!.*actions=)/.test(line));
    expect(flows.map((flow) => flow.text)).toEqual(lines.map((line) => line.trim()));
    for (const { text: line, owner } of flows) {
      if (owner === undefined) continue;
      const id = owner.toString(16).padStart(4, '0');
      expect(line).toMatch(RegExp(`cookie=0x5053${id}[\\da-f]{8}\\b.*actions=`, 's'));
    }
  });
});

test('a damaged comparison is never taken for "all present" while it shows a missing flow', () => {
  const outputs = [MISSING, SURPLUS + MISSING, MISSING + SURPLUS];
  fuzz(500, damaged(outputs, { reEncoded: true }), ({ text }) => {
    const owners = unlessRefused(UnreadableFlowsError, () => ownersOfMissing(text));
    // Damage that takes the whole line, or its sign, leaves a sound answer to another question.
    const isOnlySurplus = /^\n*(-[^\n]*actions=[^\n]+\n+)+$/.test(text);
    if (owners) expect(owners).toEqual(isOnlySurplus ? [] : [0xc001]);
  });
});
