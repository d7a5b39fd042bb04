import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, openForChange, ownedBy } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { proposalAdditions } from '@/lib/model/schemas/proposal';
import { checkLimit, validate } from '@/lib/model/validate';
import { updateInterface } from '@/lib/resources/interfaces/write';
import { createPortGroup } from '@/lib/resources/port-groups/write';
import { createRules } from '@/lib/resources/rules/create';
import { getSecurityGroup } from '@/lib/resources/security-groups/read';

export const PROPOSED_NOTE = 'Proposed from recorded traffic';

/** Adds what was shown, and not what the traffic would propose by now. */
export async function applyProposal(write: Write, target: Target, input: unknown): Promise<void> {
  const { id, project_id } = await openForChange(write, target, getSecurityGroup);
  const { port_groups, rules } = validate(proposalAdditions, input);

  const created = new Map<string | null, string>();
  for (const group of port_groups) {
    created.set(group.name, (await createPortGroup(write, { ...group, project_id })).id);
  }
  await createRules(
    write,
    rules.map((rule) => ({
      ...rule,
      port_group_id: created.get(rule.port_group_id) ?? rule.port_group_id,
      security_group_id: id,
      description: PROPOSED_NOTE,
    })),
  );
}

/** Ends monitor mode for all of the group's members that the actor may change. */
export async function enforceMembers(write: Write, groupId: string): Promise<void> {
  authorize(write, 'policy:write');
  const group = await getSecurityGroup(write, groupId);
  const members = await write.db.interface.findMany({
    where: monitoredMembers(write.actor, group),
    select: { id: true },
    orderBy: { id: 'asc' },
  });
  checkLimit('interfaces', members.length, write.limits.bulkItems, 'interfaces in one change');
  for (const member of members)
    await updateInterface(write, member, { enforcement_mode: 'enforce' });
}

/** For an operator, those of the group's own project. */
export function monitoredMembers(
  actor: Actor,
  group: { id: string; project_id: string },
): Prisma.InterfaceWhereInput {
  return {
    project_id: ownedBy(actor).project_id ?? group.project_id,
    enforcement_mode: 'monitor',
    memberships: { some: { security_group_id: group.id } },
  };
}
