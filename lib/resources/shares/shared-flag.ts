import type { Actor } from '@/lib/auth/permissions';
import { EVERYONE } from '@/lib/model/access';

import { type Filter, flagFilter } from '../common/filters';

/**
 * On security and address groups `shared` means "shared with the caller's project", as in Neutron.
 * This selects the shares that make it true.
 */
export function sharesReaching(actor: Pick<Actor, 'projectId'>): {
  target_project: { in: string[] };
} {
  return { target_project: { in: [actor.projectId, EVERYONE] } };
}

export function sharedFilter(actor: Pick<Actor, 'projectId'>): Filter {
  return flagFilter({ shares: { some: sharesReaching(actor) } });
}
