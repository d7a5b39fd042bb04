import { expect, test } from 'vitest';

import type { Action, OperatorRule } from '../rule';
import { commonPolicies } from './common-policies';

const policy = (id: string, action: Action, groupIds: string[] | null = null) => ({
  id,
  name: id,
  priority: 1,
  projectId: null,
  groupIds,
  rules: [{ action } as OperatorRule],
});

test.each([
  ['deny', ['a'], ['first', 'last']],
  ['pass', ['a'], ['first']],
  ['allow', ['a'], ['first']],
  ['pass', ['a', 'b'], ['first', 'scoped', 'last']],
  ['pass', ['c'], ['first', 'last']],
] as const)('after a %s for %j, the groups a and b share %j', (action, groupIds, shared) => {
  const policies = [
    policy('first', 'deny'),
    policy('scoped', action, [...groupIds]),
    policy('last', 'deny'),
  ];
  const found = commonPolicies(policies, { projectId: 'home', groupIds: ['a', 'b'] });
  expect(found.map(({ id }) => id)).toEqual(shared);
});
