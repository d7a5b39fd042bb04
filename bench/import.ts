import assert from 'node:assert/strict';

import { ovnOf } from '@/e2e/support/server';
import type { Actor } from '@/lib/auth/permissions';
import { startLab } from '@/lib/lab';
import type { Runtime } from '@/lib/runtime';
import { readPlan, runImport } from '@/lib/transfer/import/run';
import { importOptions } from '@/lib/transfer/import/schema';

import { type Benchmark, type Figure, milliseconds, ratio } from './support/benchmark';
import { addProject, withRuntime } from './support/installation';
import { timed } from './support/measure';
import { times } from './support/seed';

const SIZES = [5000, 50_000] as const;
const TARGET = 12;

/** Every rule has a prefix of its own, so that none merges with another. */
function fileOf(rules: number, groups: number, first = 0): Uint8Array {
  const rows = times(rules, (index) => {
    const at = first + index;
    const prefix = `10.${at >> 14}.${(at >> 6) & 255}.${(at & 63) * 4}/31`;
    return `group-${at % groups},ingress,tcp,${1000 + (at % 9000)},${prefix},Rule ${at}`;
  });
  return Buffer.from(['group,direction,protocol,ports,remote,description', ...rows].join('\n'));
}

async function importFile(
  runtime: Runtime,
  actor: Actor,
  file: Uint8Array,
  expected: number,
): Promise<string> {
  const plan = readPlan(file, runtime.settings.limits);
  const { rules, groups } = await runImport(runtime, actor, plan, importOptions.parse({}));
  assert.equal(rules.create, expected);
  return groups[0]?.id ?? '';
}

/** Times the same steps at both sizes, each in a project of its own, after one run to warm up. */
async function compare(
  runtime: Runtime,
  steps: (actor: Actor, rules: number) => Promise<Record<string, number>>,
): Promise<Figure[]> {
  const runs: Record<string, number>[] = [];
  for (const rules of [SIZES[0], ...SIZES]) {
    runs.push(await steps(await addProject(runtime, crypto.randomUUID()), rules));
  }
  const [, small = {}, large = {}] = runs;
  return Object.entries(small).flatMap(([label, time]) => [
    milliseconds(`${label}: 5,000 rules`, time),
    milliseconds(`${label}: 50,000 rules`, large[label] ?? NaN),
    ratio(`${label}: 10 times the rules`, (large[label] ?? NaN) / time, TARGET),
  ]);
}

export const importRules: Benchmark = {
  title: 'importing a spreadsheet of rules, from its bytes to the commit',
  run: () =>
    withRuntime(async (runtime) => [
      ...(await compare(runtime, async (actor, rules) => {
        const file = fileOf(rules, rules / 100);
        return {
          'Groups of 100': await timed(() => importFile(runtime, actor, file, rules)),
          'The same again': await timed(() => importFile(runtime, actor, file, 0)),
        };
      })),
      ...(await compare(runtime, async (actor, rules) => {
        const [first, second] = [fileOf(rules / 5, 1, rules), fileOf(rules, 1)];
        await importFile(runtime, actor, first, rules / 5);
        return {
          'Into one large group': await timed(() => importFile(runtime, actor, second, rules)),
        };
      })),
    ]),
};

export const importToOvn: Benchmark = {
  title: "an import, until its ACLs are in OVN's northbound database",
  async run() {
    const lab = await startLab();
    const measure = (runtime: Runtime): Promise<Figure[]> =>
      compare(runtime, async (actor, rules) => ({
        Applied: await timed(async () => {
          const id = await importFile(runtime, actor, fileOf(rules, rules / 100), rules);
          const status = await runtime.enforcement.settle({ kind: 'security_group', id }, 120_000);
          assert.equal(status?.state, 'applied');
        }),
      }));
    return withRuntime(measure, { ovn: ovnOf(lab) }).finally(() => lab.stop());
  },
};
