import type { Named } from '@/lib/analysis/running';
import type { Status } from '@/lib/backends/types';
import type { ProjectSubject } from '@/lib/model/subject';

export interface Watched extends Named {
  kind: ProjectSubject['kind'];
  status: Status | undefined;
  /** False for a group with no members. */
  hasMembers?: boolean;
}

const WORST_FIRST = [undefined, 'failed', 'pending', 'applied', 'monitoring', 'no_switch'];

/** A group with no members stays at "applied" for good, and guards nothing, so it is left out. */
export function unenforced(objects: readonly Watched[]): Watched[] {
  const rank = ({ status }: Watched): number => WORST_FIRST.indexOf(status?.state);
  return objects
    .filter(({ status }) => status?.state !== 'enforced')
    .filter(({ status, hasMembers }) => hasMembers !== false || status?.state !== 'applied')
    .sort((a, b) => rank(a) - rank(b));
}
