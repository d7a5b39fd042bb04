import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import {
  anyFilter,
  anyOrderedFilter,
  anyPacket,
  judgePacket,
  rulesAdmitting,
} from '@/e2e/support/random-policy';

import { portSet } from './port-set';
import { hostPrefix } from './prefix';
import { matchesOf, readQuestion } from './who-can-reach';

const BLANK = { ports: '', protocol: '', source: '' };

describe('reading a question', () => {
  it.each([
    [{ ports: 'postgres' }, [[5432, 5432]], [6, 17, 132]],
    [{ ports: '53/udp' }, [[53, 53]], [17]],
    [{ ports: '60000:60100, 60000–60100', protocol: 'TCP' }, [[60000, 60100]], [6]],
  ])('reads %o', (typed, ranges, protocols) => {
    const ports = ranges.map(([min, max]) => ({ min, max }));
    expect(readQuestion({ ...BLANK, ...typed }).question).toEqual({ ports, protocols });
  });

  it.each([
    [{}, 'ports'],
    [{ ports: '70000' }, 'ports'],
    [{ ports: '22', protocol: 'icmp' }, 'protocol'],
    [{ ports: '53/udp', protocol: 'tcp' }, 'protocol'],
    [{ ports: '22', source: '10.0.0.256' }, 'source'],
  ])('refuses %o', (typed, field) => {
    expect(readQuestion({ ...BLANK, ...typed }).problem?.field).toBe(field);
  });
});

describe('the answer', () => {
  const cases = fc
    .tuple(anyFilter, anyPacket, fc.constantFrom(6, 17, 132))
    .map(([filter, packet, protocol]) => ({
      filter,
      packet: { ...packet, protocol },
      question: {
        ports: portSet([{ min: packet.port, max: packet.port }]),
        protocols: [protocol],
        source: hostPrefix(packet.remote),
      },
    }));

  it('names exactly the rules that admit the packet', () => {
    fc.assert(
      fc.property(cases, ({ filter, packet, question }) => {
        const found = matchesOf(filter, question, new Set()).map(({ rule }) => rule);
        expect(found).toEqual(rulesAdmitting(filter, 'ingress', packet));
      }),
      { numRuns: 500 },
    );
  });

  it('under operator rules has a way in exactly if the packet passes, and is never sure of a wrong one', () => {
    fc.assert(
      fc.property(cases, anyOrderedFilter, ({ packet, question }, filter) => {
        const { passes } = judgePacket(filter, 'ingress', packet);
        expect(matchesOf(filter, question, new Set()).length > 0).toBe(passes);
        const guessed = matchesOf(filter, question, new Set(['web', 'db']));
        if (passes) expect(guessed).not.toEqual([]);
        else expect(guessed.filter(({ sourceMatch }) => sourceMatch !== 'unknown')).toEqual([]);
      }),
      { numRuns: 500 },
    );
  });

  it("does not depend on a concealed group's addresses", () => {
    fc.assert(
      fc.property(cases, ({ filter, question }) => {
        const emptied = { ...filter, addresses: new Map([...filter.addresses, ['db', []]]) };
        const concealed = new Set(['db']);
        expect(matchesOf(emptied, question, concealed)).toEqual(
          matchesOf(filter, question, concealed),
        );
      }),
      { numRuns: 300 },
    );
  });
});
