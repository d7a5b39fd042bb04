import fc from 'fast-check';
import { expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket } from '@/e2e/support/random-policy';

import { findExemption } from './exemption';
import { operatorRulesFor } from './policy';

test('joining a group that changes what a later deny or allow decides is always seen', () => {
  let lifted = 0;
  fc.assert(
    fc.property(anyOrderedFilter, fc.array(anyPacket, { minLength: 30 }), (filter, packets) => {
      const policies = [['bastion'], null].map((groupIds, priority) => ({
        ...{ id: `policy-${priority}`, name: '', priority, projectId: null, groupIds },
        rules: filter.operatorRules!.filter((_, index) => index % 2 === priority),
      }));
      const [before, after] = [[], ['bastion']].map((groupIds) => ({
        projectId: 'shop',
        groupIds,
      }));
      const actionOn = (target, packet) =>
        judgePacket(
          { ...filter, operatorRules: operatorRulesFor(policies, target) },
          'ingress',
          packet,
        ).first?.action;
      const isLifted = packets.some((packet) => {
        const [was, is] = [actionOn(before, packet), actionOn(after, packet)];
        return was && was !== 'pass' && is !== was;
      });
      if (!isLifted) return;
      lifted += 1;
      expect(findExemption(policies, before, after)).toEqual({
        by: policies[0],
        from: policies[1],
      });
    }),
    { numRuns: 400 },
  );
  expect(lifted).toBeGreaterThan(5);
});
