import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';

import { Caller } from '@/e2e/permissions/caller';
import { type Client, range } from '@/e2e/support/client';
import { QUOTA_RESOURCES, UNLIMITED } from '@/lib/resources/common/quotas';

import { type Benchmark, type Figure, milliseconds } from '../support/benchmark';
import { withBuiltServer } from '../support/built-server';
import { timed } from '../support/measure';
import { type Case, CASES, type Setting } from './cases';
import { smallRequests } from './small-requests';

const TARGETS = { heldMs: 250, bystanderMs: 1000, pageMs: 3000, pageKiB: 1024, memoryMiB: 1024 };
const PAUSE_MS = 10;

export const limits: Benchmark = {
  title: 'the largest inputs that the limits allow, on the built server with its embedded database',
  async run() {
    const figures = await withBuiltServer(undefined, ({ admin }) => smallRequests(admin));
    for (const [title, prepare] of Object.entries(CASES)) {
      figures.push(
        ...(await withBuiltServer(undefined, ({ admin, pid }) =>
          measureCase(title, prepare, admin, pid),
        )),
      );
    }
    return figures;
  },
};

export async function measureCase(
  title: string,
  prepare: Case,
  admin: Client,
  pid: number,
): Promise<Figure[]> {
  const setting = await addProject(admin);
  const watch = await watcher(await admin.addAccount());
  const caller = new Caller('member', setting.member);
  const open = async (path: string): Promise<number> => {
    const { verdict, text } = await caller.page(path, {});
    assert.equal(verdict, 'allowed', path);
    return Buffer.byteLength(text);
  };
  // The first request for a page loads its code.
  for (const path of Object.values(pagesOf(setting))) await open(path);

  const figures: Figure[] = [];
  let worstBystanderMs = 0;
  const step = async (
    label: string,
    work: () => Promise<unknown>,
    target?: number,
  ): Promise<void> => {
    const { tookMs, heldMs, bystanderMs } = await watch(work);
    figures.push(
      milliseconds(`  ${label}`, tookMs, target),
      milliseconds('    event loop held', heldMs, TARGETS.heldMs),
    );
    worstBystanderMs = Math.max(worstBystanderMs, bystanderMs);
  };
  for (const [label, work] of Object.entries(await prepare(setting))) await step(label, work);
  for (const [label, path] of Object.entries(pagesOf(setting))) {
    let bytes = 0;
    // Explain shows its verdict at once, and its stream then waits for ovn-trace.
    await step(
      label,
      async () => (bytes = await open(path)),
      label === 'Explain' ? undefined : TARGETS.pageMs,
    );
    figures.push({ label: '    size', value: bytes / 1024, unit: 'KiB', target: TARGETS.pageKiB });
  }
  for (const path of ANSWERS)
    await step(path, () => fetchWhole(setting.member, path), TARGETS.pageMs);

  const peak = /^VmHWM:\s+(\d+) kB/m.exec(await readFile(`/proc/${pid}/status`, 'utf8'));
  return [
    {
      label: `${title}: the server's peak`,
      value: Number(peak?.[1]) / 1024,
      unit: 'MiB',
      target: TARGETS.memoryMiB,
    },
    milliseconds("  Another project's worst request", worstBystanderMs, TARGETS.bystanderMs),
    ...figures,
  ];
}

const ANSWERS = ['/api/v1/findings', '/api/v1/who-can-reach?ports=22,1000', '/api/v1/reachability'];

function pagesOf({ groupId, interfaceId }: Setting): Record<string, string> {
  return {
    Overview: '/',
    Interface: `/interfaces/${interfaceId}`,
    'Security group': `/security-groups/${groupId}`,
    'Its ACLs': `/security-groups/${groupId}?tab=acls`,
    Findings: '/findings',
    'Who can reach': '/search?ports=all',
    Reachability: `/reachability?from=internet&to=${groupId}`,
    Explain: `/explain?from=198.18.0.2&to=${interfaceId}&protocol=tcp&port=1001`,
    Activity: '/activity',
  };
}

async function fetchWhole({ url, token = '' }: Client, path: string): Promise<void> {
  const response = await fetch(url + path, { headers: { 'x-auth-token': token } });
  await response.arrayBuffer();
  assert.equal(response.status, 200, path);
}

async function addProject(admin: Client): Promise<Setting> {
  const member = await admin.addAccount();
  const quota = Object.fromEntries(QUOTA_RESOURCES.map((resource) => [resource, UNLIMITED]));
  await admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota });
  const network = await member.createNetwork('10.0.0.0/24');
  const group = await member.create('security_group', { name: 'large' });
  const port = await member.create('port', {
    name: 'guest',
    network_id: network.id,
    security_groups: [group.id],
  });
  return { admin, member, groupId: group.id, interfaceId: port.id };
}

/** While some work runs, another project writes and reads, and a request that needs nothing but the event loop is repeated. */
async function watcher(
  bystander: Client,
): Promise<
  (work: () => Promise<unknown>) => Promise<Record<'tookMs' | 'heldMs' | 'bystanderMs', number>>
> {
  const { id } = await bystander.create('security_group');
  let ruleId = '';
  const calls = [
    async () => (ruleId = (await bystander.addRule(id, range(22))).id),
    () => bystander.show('security_group', id),
    () => bystander.delete('security_group_rule', ruleId),
  ];
  return async (work) => {
    let isDone = false;
    const worstOf = async (requests: (() => Promise<unknown>)[]): Promise<number> => {
      let worst = 0;
      while (!isDone) {
        for (const request of requests) worst = Math.max(worst, await timed(request));
        await delay(PAUSE_MS);
      }
      return worst;
    };
    const [heldMs, bystanderMs, tookMs] = await Promise.all([
      worstOf([() => fetchWhole(bystander, '/healthz')]),
      worstOf(calls),
      timed(work).finally(() => (isDone = true)),
    ]);
    return { tookMs, heldMs, bystanderMs };
  };
}
