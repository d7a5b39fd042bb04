import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

import { importFile, sheet, tryApply } from '@/e2e/import/support';
import { type Client, ingress, range } from '@/e2e/support/client';
import type { TestServer } from '@/e2e/support/server';
import type { Actor } from '@/lib/auth/permissions';

import { seedGroups, seedInterfaces, times } from '../support/seed';

/** Sets a project up, and gives the work to measure. */
export type Work = (client: Client, server: TestServer) => Promise<() => Promise<unknown>>;

const IMPORTED = 50_000;
const APPLIED = 20_000;
const RULES_IN_GROUP = 100;
const SETTLE_MS = 300_000;

/** Every rule has a prefix of its own, so that none merges with another. */
const prefixOf = (at: number): string => `10.${at >> 14}.${(at >> 6) & 255}.${(at & 63) * 4}/31`;

/** ovsdb-server may answer nothing for a while, and `settle` would then give up. */
async function untilApplied({ runtime }: TestServer, id: string): Promise<void> {
  const deadline = performance.now() + SETTLE_MS;
  const status = async () => runtime.enforcement.statuses([{ kind: 'security_group', id }]);
  while ((await status())[0]?.state !== 'applied') {
    assert.ok(performance.now() < deadline, 'The rules did not reach OVN.');
    await delay(500);
  }
}

function importing({ isPreview }: { isPreview: boolean }): Work {
  return async (client, server) => {
    const groups = IMPORTED / RULES_IN_GROUP;
    const rows = times(IMPORTED, (at) => `g${at % groups},ingress,tcp,443,${prefixOf(at)}`);
    const file = sheet(rows.join('\n'));
    return async () => {
      const summary = await importFile(client, file, `dry_run=${isPreview}`);
      assert.equal(summary.rules.create, IMPORTED);
      if (!isPreview) await untilApplied(server, summary.groups[0].id);
    };
  };
}

const applying: Work = async (client, server) => {
  const manifests = times(APPLIED / RULES_IN_GROUP, (group) => [
    `---\napiVersion: portcullis/v1\nkind: SecurityGroup\nmetadata: { name: g${group} }`,
    'spec:\n  ingress:',
    ...times(RULES_IN_GROUP, (at) => {
      const cidr = prefixOf(group * RULES_IN_GROUP + at);
      return `    - { protocol: tcp, ports: 443, cidr: ${cidr} }`;
    }),
  ]);
  const file = manifests.flat().join('\n');
  return async () => {
    const { status, body } = await tryApply(client, file);
    assert.equal(status, 200);
    await untilApplied(server, body.applied[0].id);
  };
};

const previewing: Work = async (client, { runtime }) => {
  const actor: Actor = { ...client.account, role: 'member' };
  const [common = '', ...others] = await seedGroups(runtime, actor, 101);
  const create = (rules: object[], query = ''): ReturnType<Client['ok']> =>
    client.ok('POST', `/v2.0/security-group-rules?${query}`, { security_group_rules: rules });
  const ruleOf = (groupId: string, at: number): object =>
    ingress(groupId, { ...range(1000 + 2 * (at % 50)), remote_ip_prefix: prefixOf(at) });
  await create(times(1000, (at) => ruleOf(others[at % 100] ?? '', at)));
  await seedInterfaces(
    runtime,
    actor,
    times(10_000, (at) => [common, others[at % 100] ?? '']),
  );
  const added = times(1000, (at) => ruleOf(common, at));
  return async () => assert.ok((await create(added, 'dry_run=true')).impact.cases.length > 0);
};

const importingUnderGuardrail: Work = async (client, server) => {
  const terms = { remote: ['0.0.0.0/0'], mode: 'never', services: ['tcp/23'], action: 'refuse' };
  await server.admin.ok('POST', '/api/v1/guardrails', {
    name: 'telnet',
    project_id: null,
    ...terms,
  });
  return importing({ isPreview: false })(client, server);
};

export const WORK: Record<string, Work> = {
  'Preview of 1,000 rules on 10,000 interfaces': previewing,
  'Preview of an import of 50,000 rules': importing({ isPreview: true }),
  'Apply of 20,000 rules': applying,
  'Import of 50,000 rules': importing({ isPreview: false }),
  'The same under a refusing guardrail': importingUnderGuardrail,
};
