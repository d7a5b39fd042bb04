import { createHash } from 'node:crypto';

import { findingsOf } from '@/lib/policy/findings/kinds';
import { type Finding, SEVERITIES } from '@/lib/policy/findings/types';

import { authorize } from '../access';
import type { Read } from '../context';
import { loadInventories, type ProjectInventory, type Scope } from './inventory';

export interface Found extends Finding {
  /** The same for as long as the finding and its fix are. */
  id: string;
  inventory: ProjectInventory;
}

const DIGEST_LENGTH = 20;

/** In the groups that the actor's project owns; for an operator, in all. Most urgent first. */
export async function listFindings(read: Read, scope: Scope = {}): Promise<Found[]> {
  authorize(read, 'policy:read');
  const inventories = await loadInventories(read, scope);
  return inventories
    .flatMap((inventory) =>
      findingsOf(inventory).map((finding) => ({
        ...finding,
        id: `${inventory.project.id}-${digestOf(finding)}`,
        inventory,
      })),
    )
    .filter(({ subject }) => scope.groupId === undefined || subject.id === scope.groupId)
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

export function projectOfFinding(id: string): string {
  return id.slice(0, -DIGEST_LENGTH - 1);
}

/** Takes in the edits, so that an id can never apply a fix other than the one that was shown. */
function digestOf({ kind, subject, ruleIds, fix }: Finding): string {
  const text = JSON.stringify([kind, subject.id, ruleIds, fix?.edits], (_, value: unknown) =>
    typeof value === 'bigint' ? value.toString() : value,
  );
  return createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
}
