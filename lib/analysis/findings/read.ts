import { createHash } from 'node:crypto';
import type { Actor } from '@/lib/auth/permissions';
import { authorize } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { findingsOf } from '@/lib/policy/findings/kinds';
import { type Finding, SEVERITIES } from '@/lib/policy/findings/types';
import { formatRanges, type PortSet } from '@/lib/policy/port-set';
import { remembered } from '@/lib/policy/remembered';
import { toFields } from '@/lib/policy/rule';
import { type Guarded, loadGuarded, violationsIn } from '../guardrails/violations';
import { loadInventories, type ProjectInventory, type Scope } from './inventory';
import { withTrafficFacts } from './traffic-facts';

export interface Found extends Finding {
  inventory: ProjectInventory;
}

const DIGEST_LENGTH = 20;

/** All that findings are worked out from. It holds other projects' addresses: keep it on the server. */
export interface FindingsInput {
  actor: Actor;
  scope: Scope;
  inventories: ProjectInventory[];
  guarded: Guarded | undefined;
}

/** Of the groups that the actor's project owns; for an operator, of all. */
export async function loadFindingsInput(read: Read, scope: Scope = {}): Promise<FindingsInput> {
  authorize(read, 'policy:read');
  const inventories = await withTrafficFacts(read, await loadInventories(read, scope));
  const guarded = await loadGuarded(
    read,
    inventories.map(({ project }) => project.id),
  );
  return { actor: read.actor, scope, inventories, guarded };
}

/** Most urgent first. */
export function listFindings({ scope, inventories, guarded }: FindingsInput): Found[] {
  const violations = guarded && violationsIn(guarded);
  return inventories
    .flatMap((inventory) =>
      findingsOf({ ...inventory, violations: violations?.get(inventory.project.id) }).map(
        (finding) => ({ ...finding, inventory }),
      ),
    )
    .filter(({ subject }) => scope.groupId === undefined || subject.id === scope.groupId)
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** The same for as long as the finding and its fix are. */
export function idOfFinding(found: Found): string {
  return `${found.inventory.project.id}-${digestOf(found)}`;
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
