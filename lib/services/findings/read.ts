import { createHash } from 'node:crypto';

import { findingsOf } from '@/lib/policy/findings/kinds';
import { type Finding, SEVERITIES } from '@/lib/policy/findings/types';
import { formatRanges, type PortSet } from '@/lib/policy/port-set';
import { remembered } from '@/lib/policy/remembered';
import { toFields } from '@/lib/policy/rule';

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
  const edits = fix?.edits.map((edit) => {
    if (edit.type === 'add-rule')
      return { ...edit, rule: [edit.rule.groupId, toFields(edit.rule)] };
    return edit.type === 'set-ports' ? { ...edit, ports: digestOfPorts(edit.ports) } : edit;
  });
  return digest(JSON.stringify([kind, subject.id, ruleIds, edits]));
}

const digestOfPorts = remembered((ports: PortSet) => digest(formatRanges(ports)));

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
}
