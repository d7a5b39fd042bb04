import { dhcpDrops, type Surroundings } from '@/lib/compile/ovn/owners';
import type { Change } from '@/lib/model/change';
import type { ForeignPort } from '@/lib/model/foreign-ports';
import type { ForeignAcl } from '@/lib/model/schemas/adoption';

const ACLS_NAMED = 4;
const GUARD =
  "Stops the guest's DHCP replies, unless an operator turns its DHCP and router guard off";
const LEASES =
  "While its groups are enforced, the guest's DHCP requests and any server's replies pass the owner's drops";
const NEIGHBOURS =
  'Takes the last ACL off its switch, so default_acl_drop stops acting and every other port there opens to all traffic';

/** What a preview says beside what opens and closes. The project can read it later, so no match is quoted. */
export function notesOn(port: ForeignPort): string[] {
  const acls = port.acls().toSorted((a, b) => Number(b.overrides_ours) - Number(a.overrides_ours));
  const rest = acls.length - ACLS_NAMED;
  const around = port.host ? undefined : port.surroundings();
  return [
    ...(port.host ? [] : port.warnings()),
    ...acls.slice(0, ACLS_NAMED).map(describeAcl),
    ...(rest > 0 ? [`Foreign ACLs that also apply, and are not named here: ${rest}`] : []),
    ...(around && dhcpDrops(around.switch, port.name) ? [LEASES] : []),
    GUARD,
  ];
}

/** `released` counts the ports of its switch that go in the same call, itself included. */
export function notesOnRelease(around: Surroundings | undefined, released: number): string[] {
  if (!around || around.hasOtherAdopted) return [];
  const { dropsByDefault, acls, portCount = 0 } = around.switch;
  return dropsByDefault && acls.length === 0 && portCount > released ? [NEIGHBOURS] : [];
}

/** By interface, the notes that its adoption or its release was announced with. */
export function adoptionNotes(changes: readonly Change[]): [string, string[]][] {
  return changes.flatMap(({ kind, id, before, after }): [string, string[]][] => {
    const state = after ?? before;
    return kind === 'adoption' && state && 'notes' in state ? [[id, state.notes as string[]]] : [];
  });
}

function describeAcl(acl: ForeignAcl): string {
  const outcomes = [
    ...(acl.overrides_ours ? ['could overrule ours'] : []),
    ...(acl.overridden_by_ours ? ['could be overruled by ours'] : []),
  ];
  const direction = acl.direction === 'to-lport' ? 'ingress' : 'egress';
  return `Foreign ACL ${acl.id.slice(0, 8)} (${direction}, priority ${acl.priority}, ${acl.action}) ${outcomes.join(', or ')}`;
}
