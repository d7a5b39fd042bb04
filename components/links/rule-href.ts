import type { HolderKind } from '@/lib/policy/operator/holder';

import { hrefOf } from './object-link';

/** A quarantine's rules are shown on its interface, so for them `holderId` is the interface's. */
export function ruleHref(
  holderId: string,
  ruleId: string,
  holder: HolderKind = 'security_group',
): string {
  if (holder === 'quarantine') return hrefOf('interface', holderId);
  if (holder === 'operator_policy') return hrefOf(holder, holderId);
  return `${hrefOf(holder, holderId)}?panel=edit-rule&item=${encodeURIComponent(ruleId)}`;
}
