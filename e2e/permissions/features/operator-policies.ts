import { randomUUID } from 'node:crypto';

import type { Json } from '../../support/client';
import { deny, POLICIES, quarantinePath } from '../../support/operator-policies';
import { action, OPERATORS, page, PREVIEWS, PROJECT, route, SIGNED_IN } from '../table';
import { next, type Side, type World } from '../world';
import { ruleForm } from './policy';

const QUARANTINE = quarantinePath(':id');

const headingFor = (side: Side) => ({
  name: `${side.secret}-${randomUUID()}`,
  description: side.secret,
  priority: next(),
  project_id: side.projectId,
});

const bodyFor = (side: Side) => ({
  ...headingFor(side),
  rules: [side.address(), side.address()].map((remote_ip_prefix) => deny({ remote_ip_prefix })),
});

async function make({ admin }: World, body: object): Promise<Json> {
  return (await admin.ok('POST', POLICIES, body)).operator_policy;
}

export async function furnish(side: Side, world: World) {
  side.has.policy = await make(world, bodyFor(side));
  side.has.quarantined = await quarantined(world, side);
}

async function quarantined({ admin }: World, side: Side) {
  const { id } = await side.make('port');
  await admin.ok('PUT', quarantinePath(id), { reason: side.secret, allow: side.address() });
  return { id };
}

const kept = ({ home }: World) => ({ id: home.has.policy.id });
const spare = async (world: World) => ({ id: (await make(world, bodyFor(world.home))).id });
const sparePort = async ({ home }: World) => ({ id: (await home.make('port')).id });

async function spareRule(world: World) {
  const { id, rules } = await make(world, bodyFor(world.home));
  return [{ id }, rules[0].id];
}

/** Each caller's input is made before any is sent, so this makes nothing. */
async function reversed({ admin }: World): Promise<{ id: string; revision: number }[]> {
  const policies: Json[] = (await admin.ok('GET', POLICIES)).operator_policies;
  return policies.map(({ id, revision_number }) => ({ id, revision: revision_number })).reverse();
}

async function guardrail({ admin, home }: World): Promise<Json> {
  const statement = { remote: home.address(), mode: 'never', services: 'tcp/23', action: 'warn' };
  const body = { name: `${home.secret}-${randomUUID()}`, project_id: home.projectId, ...statement };
  return (await admin.ok('POST', '/api/v1/guardrails', body)).guardrail;
}

/** It binds every project, and names a group that only the other side may know. */
async function namingAway(world: World) {
  const { away } = world;
  away.has.openPolicy ??= await make(world, {
    name: 'for-everyone',
    priority: next(),
    project_id: null,
    rules: [deny({ protocol: 'pgm', remote_group_id: (await away.make('security_group')).id })],
  });
  return { id: away.has.openPolicy.id };
}

export const rows = [
  route(`GET ${POLICIES}`, SIGNED_IN),
  route(`POST ${POLICIES}`, OPERATORS, ({ home }) => ({ body: bodyFor(home) })),
  route(`POST ${POLICIES}/reorder`, OPERATORS, async (world) => ({
    body: { ids: (await reversed(world)).map(({ id }) => id) },
  })),
  route(`GET ${POLICIES}/:id`, PROJECT, kept),
  route(`PUT ${POLICIES}/:id`, OPERATORS, (world) => ({
    ...kept(world),
    body: bodyFor(world.home),
  })),
  route(`DELETE ${POLICIES}/:id`, OPERATORS, spare),
  route(`DELETE ${POLICIES}`, OPERATORS, async (world) => ({
    query: `name=${(await make(world, bodyFor(world.home))).name}`,
  })),
  route('GET /api/v1/export/operator-policies', OPERATORS),
  route('POST /api/v1/import/policy', OPERATORS, ({ home }) => ({
    query: `name=${home.secret}-${next()}&priority=${next()}&project=${home.projectId}`,
    upload: `action,direction,protocol,ports,remote\ndeny,ingress,tcp,23,${home.address()}`,
  })),
  route(`PUT ${QUARANTINE}`, OPERATORS, async (world) => ({
    ...(await sparePort(world)),
    body: { reason: world.home.secret },
  })),
  route(`DELETE ${QUARANTINE}`, OPERATORS, (world) => quarantined(world, world.home)),

  action('createOperatorPolicyAction', OPERATORS, ({ home }) => [bodyFor(home)], PREVIEWS),
  action(
    'closeGuardrailAction',
    OPERATORS,
    async (world) => [{ id: (await guardrail(world)).id }, headingFor(world.home)],
    PREVIEWS,
  ),
  action(
    'updateOperatorPolicyAction',
    OPERATORS,
    (world) => [kept(world), headingFor(world.home)],
    PREVIEWS,
  ),
  action('deleteOperatorPolicyAction', OPERATORS, async (world) => [await spare(world)], PREVIEWS),
  action(
    'reorderOperatorPoliciesAction',
    OPERATORS,
    async (world) => [await reversed(world)],
    PREVIEWS,
  ),
  action(
    'saveOperatorRuleAction',
    OPERATORS,
    (world) => [kept(world), null, { ...ruleForm(world.home), action: 'deny', next: null }],
    PREVIEWS,
  ),
  action(
    'moveOperatorRuleAction',
    OPERATORS,
    async (world) => [...(await spareRule(world)), null],
    PREVIEWS,
  ),
  action('deleteOperatorRuleAction', OPERATORS, spareRule, PREVIEWS),
  action(
    'quarantineAction',
    OPERATORS,
    async (world) => [await sparePort(world), { reason: world.home.secret }],
    PREVIEWS,
  ),
  action(
    'liftQuarantineAction',
    OPERATORS,
    async (world) => [await quarantined(world, world.home)],
    PREVIEWS,
  ),

  page('/operator-policies', SIGNED_IN, async (world) => ({
    query: `panel=close&item=${(await guardrail(world)).name}`,
  })),
  page('/operator-policies/[id]', PROJECT, kept, ['panel=edit', 'panel=new-rule']),
  page('/operator-policies/[id]', SIGNED_IN, namingAway),
  page('/operator-policies', SIGNED_IN, undefined, ['panel=new']),
  page('/interfaces/[id]', PROJECT, ({ home }) => home.has.quarantined, ['panel=quarantine']),
];
