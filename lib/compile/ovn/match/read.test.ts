import fc from 'fast-check';
import { expect, test } from 'vitest';

import { damaged, fuzz } from '@/e2e/support/fuzz';
import {
  ADDRESS_SETS,
  anyMatch,
  DOUBTFUL_TERMS,
  EXACT_TERMS,
  mirrored,
  OWN_ADDRESSES,
  PORT_GROUPS,
} from '@/e2e/support/random-matches';
import { anyFilter } from '@/e2e/support/random-policy';
import { ALL_TRAFFIC, remotePrefixes, ruleTraffic } from '@/lib/policy/filter';
import { formatPrefix, storedPrefix } from '@/lib/policy/prefix';
import { addressSet } from '@/lib/policy/sets/address-set';
import { intersectTraffic, subtractTraffic, unionTraffic } from '@/lib/policy/sets/traffic-set';

import { compileRule } from '../acl';
import { compileMatch, type MatchScope, readMatch } from './read';

const ID = '11111111-1111-4111-8111-111111111111';
const scope: MatchScope = { direction: 'ingress', addressSet: (name) => ADDRESS_SETS[name] };
const port = {
  name: 'vm',
  isIn: (group: string) => PORT_GROUPS[group],
  addresses: addressSet(Object.values(OWN_ADDRESSES).map(storedPrefix)),
};
const read = (match: string) => readMatch(match, scope, port);
const exactMatch = anyMatch(fc.constantFrom(...EXACT_TERMS));

test('the match of each of our rules reads back as the packets that the rule admits', () => {
  fc.assert(
    fc.property(anyFilter, fc.boolean(), ({ rules, addresses }, isMember) => {
      for (const rule of rules) {
        const remote = 'id' in rule.remote ? { ...rule.remote, id: ID } : rule.remote;
        const acl = compileRule({ ...rule, groupId: ID, remote }, true);
        if (!acl) continue;
        const entries = remotePrefixes(rule.remote, rule.family, addresses).map(formatPrefix);
        const found = readMatch(
          acl.match,
          { direction: rule.direction, addressSet: () => entries },
          { name: 'vm', isIn: () => isMember },
        );
        expect(found, acl.match).toEqual(isMember ? ruleTraffic(rule, addresses) : []);
      }
    }),
  );
});

test('&& intersects and || unites, alike in both directions', () => {
  fc.assert(
    fc.property(exactMatch, exactMatch, (a, b) => {
      const [first, second] = [read(a)!, read(b)!];
      expect(read(`(${a}) && (${b})`)).toEqual(intersectTraffic(first, second));
      expect(read(`!(!((${a}) || (${b})))`)).toEqual(unionTraffic([first, second]));
      expect(readMatch(mirrored(a), { ...scope, direction: 'egress' }, port)).toEqual(first);
    }),
  );
});

test('a negated test keeps its prerequisite', () => {
  expect(read('!(tcp.dst == 22)')).toEqual(subtractTraffic(read('tcp')!, read('tcp.dst == 22')!));
  expect(read('!0')).toEqual(ALL_TRAFFIC);
});

test.each(DOUBTFUL_TERMS)('%s cannot be told', (term) => {
  expect(read(term === 'outport == @away' ? `${term} || ip` : term)).toBeUndefined();
});

test('an unknown term leaves what the rest of the match settles', () => {
  expect(read('outport == "peer" && ct.new')).toEqual([]);
  expect(read('tcp || tcp.src == 53')).toEqual(read('tcp'));
  expect(compileMatch('udp.src == 53 || tcp.dst == 22', scope)(port)).toEqual({
    surely: read('tcp.dst == 22'),
    possibly: read('udp || tcp.dst == 22'),
  });
  expect(read('ip || nonsense'), 'OVN would drop the whole ACL').toBeUndefined();
});

test("a test of the port's own address needs its addresses", () => {
  const match = 'ip4.dst == 192.0.2.10';
  expect(read(match)).toEqual(read('ip4'));
  expect(readMatch(match, scope, { ...port, addresses: undefined })).toBeUndefined();
});

test('huge matches are read, or given up, without a crash', () => {
  expect(read(`${'('.repeat(100_000)}ip${')'.repeat(100_000)}`)).toBeUndefined();
  expect(read('ip6.src == ::1/::1')).toBeUndefined();
  const ports = Array.from({ length: 65_536 }, (_, number) => `tcp.dst == ${number}`);
  expect(read(ports.join(' || '))).toEqual(read('tcp'));
});

test('a damaged match never throws, and what is sure is also possible', () => {
  const samples = fc.sample(anyMatch(fc.constantFrom(...EXACT_TERMS, ...DOUBTFUL_TERMS)), 50);
  fuzz(2000, damaged(samples), ({ text }) => {
    const { surely, possibly } = compileMatch(text, scope)(port);
    expect(subtractTraffic(surely, possibly)).toEqual([]);
  });
});
