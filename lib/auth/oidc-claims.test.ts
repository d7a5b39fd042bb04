import fc from 'fast-check';
import { expect, test } from 'vitest';

import { claimedRoles } from './oidc-claims';

const mappings = [{ group: 'web', projectName: 'shop', role: 'member' }] as const;
const member = [{ projectName: 'shop', role: 'member' }];

test.each([
  ['groups', { groups: ['other', 'web'] }, member],
  ['groups', { groups: 'web' }, member],
  ['realm.roles', { realm: { roles: ['web'] } }, member],
  ['https://example.org/groups', { 'https://example.org/groups': ['web'] }, member],
  ['groups', { groups: 'webmasters' }, []],
  ['groups', { groups: ['Web'] }, []],
  ['groups', { roles: ['web'] }, undefined],
  ['groups', { groups: null }, undefined],
  ['groups', { groups: [] }, []],
  ['realm.roles', { realm: null }, undefined],
])('the claim %s in %j', (groupsClaim, claims, expected) => {
  expect(claimedRoles({ groupsClaim, mappings }, claims)).toEqual(expected);
});

test('only the admin group makes an operator', () => {
  const settings = { groupsClaim: 'groups', mappings };
  expect(claimedRoles({ ...settings, adminGroup: 'ops' }, { groups: ['ops'] })).toEqual([
    { projectName: 'admin', role: 'admin' },
  ]);
  const groups = fc.oneof(fc.jsonValue(), fc.subarray(['admin', 'ops', 'web', '', undefined]));
  fc.assert(
    fc.property(groups, fc.constantFrom(undefined, ''), (groups, adminGroup) => {
      const roles = claimedRoles({ ...settings, adminGroup }, { groups }) ?? [];
      expect(roles.map(({ role }) => role)).not.toContain('admin');
    }),
  );
});
