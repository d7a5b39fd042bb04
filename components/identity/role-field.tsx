import type { ReactNode } from 'react';

import type { Bound, Option } from '@/components/ui/field';
import { Segmented } from '@/components/ui/toggles';
import type { Role } from '@/lib/auth/permissions';
import { impliedRoles, ROLE_SUMMARIES } from '@/lib/auth/roles';

type RoleFieldProps = Bound<Role> & { error?: string; atMost?: Role };

export function RoleField({ atMost = 'admin', ...field }: RoleFieldProps): ReactNode {
  const options = impliedRoles(atMost)
    .toReversed()
    .map((role) => ({ value: role, label: role }));
  return (
    <Segmented label="Role" hint={`${ROLE_SUMMARIES[field.value]}.`} options={options} {...field} />
  );
}

export function optionsOf(choices: readonly { id: string; name: string }[]): Option<string>[] {
  return choices.map(({ id, name }) => ({ value: id, label: name }));
}
