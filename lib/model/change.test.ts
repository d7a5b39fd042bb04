import { expect, test } from 'vitest';

import type { Actor } from '@/lib/auth/permissions';

import { type Change, subjectsOfChanges } from './change';

const member: Actor = {
  userId: 'u',
  userName: 'member',
  projectId: 'p',
  projectName: 'shop',
  role: 'member',
};

const deleted = (
  kind: Change['kind'],
  id: string,
  before: object = {},
  projectId = 'p',
): Change => ({ kind, id, projectId, before });

test('a deletion is followed through what outlives it, each object once', () => {
  const changes = [
    deleted('interface', 'vm', { network_id: 'net' }),
    deleted('rule', 'ssh', { security_group_id: 'web' }),
    deleted('rule', 'http', { security_group_id: 'web' }),
  ];
  expect(subjectsOfChanges(member, changes)).toEqual([
    { kind: 'network', id: 'net' },
    { kind: 'security_group', id: 'web' },
  ]);
});

test("what is gone, and another project's objects, are left out", () => {
  const changes = [
    deleted('interface', 'vm', { network_id: 'net' }),
    deleted('network', 'net'),
    deleted('rule', 'ssh', { security_group_id: 'theirs' }, 'other'),
  ];
  expect(subjectsOfChanges(member, changes)).toEqual([]);
});
