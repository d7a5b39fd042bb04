import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { anyFilter, anyPacket, type Packet, rulesAdmitting } from '@/e2e/support/random-policy';

import type { Filter } from '../filter';
import { containsAddress, hostPrefix, isPrivate, storedPrefix } from '../prefix';
import { icmpOf } from '../protocol';
import { addressSet } from '../sets/address-set';
import { trafficOf } from '../sets/blocks';
import { ALL_SERVICES } from '../sets/service-set';
import { holdsPacket } from '../sets/traffic-set';
import { addedViolation, onlyNarrows, violation } from './check';
import { describeStatement, forbiddenBy, type Statement } from './guardrail';
import { parseRemotes, parseServices } from './terms';
import { describeWitness, witnessOf } from './witness';

const SERVICES: Record<string, (packet: Packet) => boolean> = {
  'tcp/22': ({ protocol, port }) => protocol === 6 && port === 22,
  'tcp/80-443': ({ protocol, port }) => protocol === 6 && port >= 80 && port <= 443,
  udp: ({ protocol }) => protocol === 17,
  icmp: ({ protocol }) => protocol === 1,
  'protocol/255': ({ protocol }) => protocol === 255,
  any: () => true,
};
const REMOTES = ['internet', 'anywhere', '10.0.0.0/25', 'fd00::/8'];

const anyStatement: fc.Arbitrary<Statement> = fc.record({
  security_group: fc.constant(null),
  direction: fc.constantFrom('ingress', 'ingress', 'egress'),
  remote: fc.subarray(REMOTES, { minLength: 1, maxLength: 2 }),
  mode: fc.constantFrom('never', 'only'),
  services: fc.subarray(Object.keys(SERVICES), { minLength: 1, maxLength: 3 }),
});

/** The oracle, with none of the set algebra. */
function breaks({ remote, services, mode, direction }: Statement, filter: Filter, packet: Packet) {
  const isFar = remote.some((each) =>
    each === 'internet'
      ? !isPrivate(hostPrefix(packet.remote))
      : each === 'anywhere' || containsAddress(storedPrefix(each), packet.remote),
  );
  const isListed = services.some((each) => SERVICES[each]!(packet));
  const passes = rulesAdmitting(filter, direction, packet).length > 0;
  return passes && isFar && isListed === (mode === 'never');
}

function serviceOf({ remote, protocol, port, type, code }: Packet) {
  return protocol === icmpOf(remote.family) ? { protocol, type, code } : { protocol, port };
}

describe('the check', () => {
  it('finds exactly the forbidden packets that a change admits, and shows one', () => {
    const packets = fc.array(anyPacket, { minLength: 30, maxLength: 30 });
    fc.assert(
      fc.property(anyStatement, anyFilter, anyFilter, packets, (rail, before, after, probes) => {
        const added = addedViolation(forbiddenBy(rail), { before, after }, new Set());
        const isAdded = (one: Packet) => breaks(rail, after, one) && !breaks(rail, before, one);
        for (const probe of probes) {
          expect(holdsPacket(trafficOf(added), probe.remote, serviceOf(probe))).toBe(
            isAdded(probe),
          );
        }
        const witness = witnessOf(added);
        const shown = witness && { port: 0, type: 0, code: 0, ...witness, ...witness.service };
        expect(shown ? isAdded(shown) : false).toBe(added.length > 0);
      }),
    );
  });

  it('never faults a change that takes rules away', () => {
    fc.assert(
      fc.property(anyStatement, anyFilter, fc.nat(10), (rail, before, dropped) => {
        const after = { ...before, rules: before.rules.slice(dropped) };
        expect(addedViolation(forbiddenBy(rail), { before, after }, new Set(before.rules))).toEqual(
          [],
        );
        expect(onlyNarrows({ before: after, after: before })).toBe(false);
      }),
    );
  });

  it('takes an interface without port security to admit everything', () => {
    const rail = { security_group: null, direction: 'ingress' } as const;
    const ssh = { ...rail, remote: ['internet'], mode: 'never', services: ['tcp/22'] } as const;
    const open = violation(forbiddenBy(ssh), {
      portSecurity: false,
      rules: [],
      addresses: new Map(),
    });
    expect(describeWitness(witnessOf(open)!, 'ingress', [])).toBe('TCP 22 from 203.0.113.10');
  });

  it.each(['192.0.2.8', '192.0.2.7'])('hides a packet that would give away %s', (secret) => {
    const addresses = addressSet([storedPrefix('192.0.2.8')]);
    const witness = witnessOf([{ addresses, services: ALL_SERVICES }])!;
    expect(describeWitness(witness, 'egress', [])).toBe('TCP 22 to 192.0.2.8');
    expect(describeWitness(witness, 'egress', addressSet([storedPrefix(secret)]))).toBe(
      'TCP 22 to an address that is not shown',
    );
  });
});

describe('the words', () => {
  it.each([
    ['SSH; 443/tcp, tcp/22', ['tcp/22', 'tcp/443']],
    ['udp/500–600 tcp/all', ['udp/500-600', 'tcp']],
    ['icmp/8, icmpv6, protocol/253, all', ['icmp/8', 'icmpv6', 'protocol/253', 'any']],
  ])('%s is stored in a form that reads the same', (typed, stored) => {
    expect(parseServices(typed)).toMatchObject({ value: stored.map((text) => ({ text })) });
    expect(parseServices(stored.join())).toEqual(parseServices(typed));
  });

  it.each(['', '22', 'tcp 22', 'tcp/0', 'tcp/', 'icmp/256', 'protocol/256'])(
    'the service "%s" is refused',
    (typed) => expect(parseServices(typed).ok).toBe(false),
  );

  it.each(['', 'public', '10.0.0.5/8'])('the far end "%s" is refused', (typed) => {
    expect(parseRemotes(typed).ok).toBe(false);
  });

  it('read back as a sentence', () => {
    expect(
      describeStatement({
        security_group: 'web',
        direction: 'ingress',
        remote: ['internet'],
        mode: 'only',
        services: ['tcp/80', 'tcp/443', 'icmp/8'],
      }),
    ).toBe('Nothing but TCP 80, 443 and ICMP type 8 from the internet to members of group web');
  });
});
