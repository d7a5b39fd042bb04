import fc from 'fast-check';
import { expect, test } from 'vitest';

import { ROLES } from './permissions';
import { impliedRoles, roleIn, weakerRole } from './roles';

const red = { id: 'red', enabled: true };
const blue = { id: 'blue', enabled: true };
const closed = { id: 'closed', enabled: false };
const role = fc.constantFrom(...ROLES);
const assignments = fc.array(fc.record({ role, project: fc.constantFrom(red, blue, closed) }));

test('a role stays in its project, except admin', () => {
  expect(roleIn(blue, [{ role: 'member', project: red }])).toBeUndefined();
  expect(roleIn(blue, [{ role: 'admin', project: red }])).toBe('admin');
});

test('the strongest of several roles counts', () => {
  const held = (['reader', 'member'] as const).map((role) => ({ role, project: red }));
  expect(roleIn(red, held)).toBe('member');
});

test('a disabled project admits nobody, and its roles count nowhere', () => {
  fc.assert(
    fc.property(assignments, (held) => {
      expect(roleIn(closed, held)).toBeUndefined();
      expect(roleIn(red, held)).toBe(
        roleIn(
          red,
          held.filter(({ project }) => project !== closed),
        ),
      );
    }),
  );
});

test('the weaker of two roles can do exactly what both can', () => {
  fc.assert(
    fc.property(role, role, (one, other) => {
      const common = impliedRoles(one).filter((each) => impliedRoles(other).includes(each));
      expect(impliedRoles(weakerRole(one, other))).toEqual(common);
    }),
  );
});
