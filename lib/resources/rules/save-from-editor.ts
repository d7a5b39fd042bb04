import { z } from 'zod';

import { byId, notFound, openForChange, type Owned, visibleTo } from '@/lib/model/access';
import type { Read, Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { text, uuid, validate } from '@/lib/model/validate';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import type { RuleFields } from '@/lib/policy/rule';
import { expiresAtOf } from '@/lib/policy/rule-form/expiry';
import type { RuleForm } from '@/lib/policy/rule-form/form';
import { readForm, type RulePlan } from '@/lib/policy/rule-form/read-form';

import { createPortGroup } from '../port-groups/write';
import { updateRule } from './change';
import { lifetimeNote } from './checks';
import { createRules } from './create';
import { getRule } from './read';

const list = z.string().max(20_000);

export const ruleForm: z.ZodType<RuleForm> = z.strictObject({
  direction: z.enum(['ingress', 'egress']),
  protocol: text,
  ports: list,
  portGroupId: uuid.nullable(),
  portGroupName: text,
  icmpType: text,
  icmpCode: text,
  addresses: list,
  remote: z
    .union([
      z.strictObject({ kind: z.literal('anywhere') }),
      z.strictObject({ kind: z.literal('group'), id: uuid }),
      z.strictObject({ kind: z.literal('address-group'), id: uuid }),
    ])
    .nullable(),
  families: z.enum(['IPv4', 'IPv6', 'both']),
  description: text,
  expiry: text,
});

type Draft = RuleFields & { description: string; expires_at: string | null };

/** Adds a rule for each remote of the editor's form, and the port group that they may need. */
export async function createFromEditor(
  write: Write,
  groupId: string,
  input: unknown,
): Promise<SecurityGroupRule[]> {
  const group = await openForChange(write, { id: groupId }, getGroupOwner);
  const drafts = await draftsOf(write, group.project_id, input);
  await refuseExisting(write, group.id, drafts);
  return addTo(write, group.id, drafts);
}

/** Changes a rule in place. Where the form has more remotes than one, the others become new rules. */
export async function updateFromEditor(
  write: Write,
  target: Target,
  input: unknown,
): Promise<SecurityGroupRule[]> {
  const before = await openForChange(write, target, getRule);
  const drafts = await draftsOf(write, before.project_id, input);
  await refuseExisting(write, before.security_group_id, drafts, before.id);

  const successor =
    drafts.find(
      ({ ethertype, remote_ip_prefix: prefix }) =>
        ethertype === before.ethertype && prefix === before.normalized_cidr,
    ) ?? drafts[0];
  const updated = await updateRule(write, target, successor);
  const others = drafts.filter((draft) => draft !== successor);
  return [updated, ...(await addTo(write, before.security_group_id, others))];
}

/** Without its rules, of which there may be thousands. */
async function getGroupOwner({ db, actor }: Read, id: string): Promise<Owned> {
  const group = await db.securityGroup.findFirst({ where: { ...byId(id), ...visibleTo(actor) } });
  return group ?? notFound('Security group', id);
}

/** The rules of the editor's form. A port group that they need is made in `projectId`. */
export async function draftsOf(write: Write, projectId: string, input: unknown): Promise<Draft[]> {
  const form = validate(ruleForm, input);
  const { plan, problems } = readForm(form);
  if (!plan) {
    const fields = problems.map(({ field, message }) => ({ field, message }));
    throw new ServiceError('InvalidInput', fields.map(({ message }) => message).join(' '), {
      fields,
    });
  }
  const portGroupId =
    plan.newPortGroup && (await addPortGroup(write, projectId, plan.newPortGroup));
  const expires_at = expiresAtOf(form.expiry, Date.now());
  return plan.rules.map((rule) => ({
    ...rule,
    port_group_id: portGroupId ?? rule.port_group_id,
    description: form.description,
    expires_at,
  }));
}

async function addPortGroup(
  write: Write,
  projectId: string,
  { name, ranges }: NonNullable<RulePlan['newPortGroup']>,
): Promise<string> {
  const ports = ranges.map(({ min, max }) => ({ port_range_min: min, port_range_max: max }));
  return (await createPortGroup(write, { project_id: projectId, name, ports })).id;
}

async function addTo(write: Write, groupId: string, drafts: Draft[]): Promise<SecurityGroupRule[]> {
  const inputs = drafts.map((draft) => ({ ...draft, security_group_id: groupId }));
  return inputs.length > 0 ? createRules(write, inputs) : [];
}

/** The rule service refuses these too, but by an id, which does not say which remote to take out. */
async function refuseExisting(
  { db }: Write,
  groupId: string,
  drafts: readonly Draft[],
  editedId?: string,
): Promise<void> {
  const existing = await db.rule.findFirst({
    where: {
      security_group_id: groupId,
      fingerprint: { in: drafts.map(fingerprintOf) },
      id: { not: editedId },
    },
  });
  if (!existing) return;
  const note = lifetimeNote(existing.expires_at, Boolean(drafts[0]?.expires_at));
  const message = `${note}The group already has this rule for ${existing.remote_ip_prefix ?? existing.ethertype}.`;
  throw fieldError('SecurityGroupRuleExists', 'addresses', message);
}
