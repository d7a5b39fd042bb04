// `table.ts` says how to add rows.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';

import { afterAll, beforeAll, expect, test } from 'vitest';

import type { Answer, Caller } from './caller';
import { namesProject, SURFACE, takesDryRun } from './surface';
import { ANYONE, type Row } from './table';
import { type Side, startWorld, type World } from './world';

interface Feature {
  rows: (Row | Row[])[];
  furnish?(side: Side, world: World): Promise<void>;
}

// The others build on the policy's objects.
const files = new Set(['policy.ts', ...readdirSync(`${import.meta.dirname}/features`)]);
const features: Feature[] = await Promise.all(
  [...files].map((file) => import(`${import.meta.dirname}/features/${file}`)),
);
const rows = features.flatMap((feature) => feature.rows.flat());

let world: World;

beforeAll(async () => {
  world = await startWorld();
  for (const { furnish } of features) {
    for (const side of [world.home, world.away]) await furnish?.(side, world);
  }
});
afterAll(() => world?.stop());

test.for(['route', 'action', 'page'] as const)('the table has every %s', (kind) => {
  const listed = new Set(rows.filter((row) => row.kind === kind).map(({ name }) => name));
  expect([...listed].sort()).toEqual(SURFACE[kind].toSorted());
});

test('secrets are recognised in the replies of an operator, who may see them', async () => {
  const answer = await world.callers.admin.route('GET /v2.0/ports', {});
  for (const side of [world.home, world.away]) {
    expect(await secretsIn(answer, side)).toEqual(
      expect.arrayContaining([side.secret, `${side.net}.`, side.has.port.id]),
    );
  }
});

test.for(rows.map((row) => [`${row.kind} ${row.name}`, row] as const))('%s', async ([, row]) => {
  const callers = ANYONE.map((role) => world.callers[role]);
  const hasDryRun = row.previews ?? takesDryRun(row.name);
  const onlyReads = row.kind === 'page' || row.name.startsWith('GET ');
  const writers = callers.filter(({ role }) => !onlyReads && row.allowed.includes(role));

  const harmless: (() => Promise<void>)[] = [];
  for (const caller of callers) {
    if (writers.includes(caller) && !hasDryRun) continue;
    const attempt = await prepare(row, caller);
    if (hasDryRun) harmless.push(() => attempt({ dryRun: true }));
    if (!writers.includes(caller)) harmless.push(attempt);
  }
  harmless.push(...(await inWrongProjects(row)));
  if (harmless.length > 0) {
    const before = await world.ledger.state();
    await Promise.all(harmless.map((attempt) => attempt()));
    expect(await world.ledger.state(), 'after reads, refusals and dry runs').toEqual(before);
  }

  for (const caller of writers) {
    const attempt = await prepare(row, caller);
    await attempt();
    if (row.signsOut) await caller.signInAgain();
  }
});

/** Makes the row's input, and gives a function that sends it and checks the answer. */
async function prepare(row: Row, caller: Caller) {
  if (row.kind === 'action') {
    const args = await row.input(world, caller);
    return async ({ dryRun = false } = {}) =>
      check(row, caller, await caller.action(row.name, args, dryRun ? { intent: 'preview' } : {}));
  }
  const input = await row.input(world, caller);
  return async ({ dryRun = false } = {}) => {
    const query = dryRun ? `${input.query ?? ''}&dry_run=true` : input.query;
    return check(row, caller, await caller[row.kind](row.name, { ...input, query }));
  };
}

/** What a user may do in their own project is refused when the page names another, or none. */
async function inWrongProjects(row: Row) {
  if (row.kind === 'route' || !namesProject(row.kind, row.name)) return [];
  const { member, admin } = world.callers;
  const caller = row.allowed.includes('member') ? member : admin;
  const wrongId = caller === member ? world.away.projectId : randomUUID();
  const refused = (ask: () => Promise<Answer>) => async () => {
    const answer = await ask();
    // An object's page leads on to the project that has the object.
    const isSentHome = answer.target?.startsWith(`/projects/${world.home.projectId}/`);
    const verdict = isSentHome ? 'refused' : answer.verdict;
    expect.soft(verdict, `${caller.role} asked ${answer.asked}`).toBe('refused');
    expect.soft(await secretsIn(answer, world.away)).toEqual([]);
  };
  if (row.kind !== 'action') {
    const input = await row.input(world, caller);
    return [refused(() => caller.page(row.name, input, wrongId))];
  }
  const args = await row.input(world, caller);
  return [wrongId, undefined].map((projectId) =>
    refused(() => caller.action(row.name, args, { projectId })),
  );
}

async function check(row: Row, { role }: Caller, answer: Answer) {
  const context = `${role} asked ${answer.asked} and got ${answer.text.slice(0, 600)}`;
  expect.soft(answer.verdict, context).toBe(expectedVerdict(row, role));

  const { home, away } = world;
  const hidden = { anonymous: [home, away], reader: [away], member: [away], outsider: [home] };
  for (const side of role === 'admin' ? [] : hidden[role]) {
    expect.soft(await secretsIn(answer, side), `leaked when ${context}`).toEqual([]);
  }
}

function expectedVerdict(row: Row, role: Caller['role']): Answer['verdict'] {
  if (row.allowed.includes(role)) return row.success ?? 'allowed';
  return role === 'anonymous' ? 'sent to sign in' : (row.refusal ?? 'refused');
}

async function secretsIn({ asked, text }: Answer, side: Side) {
  const ids = await world.ledger.unsharedIds(side.projectId);
  // OVN's names spell an id with underscores.
  const plain = text.replaceAll('_', '-');
  return [side.secret, `${side.net}.`, side.userId, ...ids].filter(
    (secret) => plain.includes(secret) && !asked.includes(secret),
  );
}
