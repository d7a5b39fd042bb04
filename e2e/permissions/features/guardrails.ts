import { randomUUID } from 'node:crypto';

import { action, OPERATORS, page, PROJECT, route, SIGNED_IN } from '../table';
import type { Side, World } from '../world';

const PATH = '/api/v1/guardrails';

/** Warns of a port that no row opens on purpose. */
const bodyFor = (side: Side) => ({
  name: `${side.secret}-${randomUUID()}`,
  project_id: side.projectId,
  security_group: 'default',
  remote: 'internet',
  mode: 'never',
  services: 'tcp/23',
  action: 'warn',
});

async function make({ admin }: World, side: Side) {
  return { id: (await admin.ok('POST', PATH, bodyFor(side))).guardrail.id };
}

const ofHome = (world: World) => make(world, world.home);

export const rows = [
  route(`GET ${PATH}`, SIGNED_IN, ofHome),
  route(`POST ${PATH}`, OPERATORS, ({ home }) => ({ body: bodyFor(home) })),
  route(`GET ${PATH}/:id`, PROJECT, ofHome),
  route(`PUT ${PATH}/:id`, OPERATORS, async (world) => ({
    ...(await ofHome(world)),
    body: bodyFor(world.home),
  })),
  route(`DELETE ${PATH}/:id`, OPERATORS, ofHome),
  action('createGuardrailAction', OPERATORS, ({ home }) => [bodyFor(home)]),
  action('replaceGuardrailAction', OPERATORS, async (world) => [
    await ofHome(world),
    bodyFor(world.home),
  ]),
  action('deleteGuardrailAction', OPERATORS, async (world) => [await ofHome(world)]),
  page('/guardrails', SIGNED_IN, undefined, ['panel=new']),
];
