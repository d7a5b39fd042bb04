import assert from 'node:assert/strict';

import { app, filesOf } from '@/e2e/support/kubernetes';
import type { PortMode } from '@/lib/balancers/settings';
import { applyToCluster } from '@/lib/resources/clusters/apply';
import { deleteBalancer } from '@/lib/resources/clusters/forms';
import { createCluster } from '@/lib/resources/clusters/write';
import type { Runtime } from '@/lib/runtime';

import { type Benchmark, type Figure, milliseconds, ratio } from './support/benchmark';
import { addProject, withRuntime } from './support/installation';
import { medianTimes } from './support/measure';
import { seedGroups, seedInterfaces, times } from './support/seed';

const NODES = 10;
const PER_FILE = 100;

export const balancers: Benchmark = {
  title: 'a committed apply that adds one load balancer, and widens the ports of the nodes',
  run: async () => [...(await measure('range')), ...(await measure('exact'))],
};

function measure(mode: PortMode): Promise<Figure[]> {
  return withRuntime(async (runtime) => {
    const [few, many] = [await seed(runtime, mode, 9), await seed(runtime, mode, 999)];
    // Each is removed again in its round, so that every run adds the 10th or the 1,000th.
    const tasks = {
      addTenth: few.add,
      removeTenth: few.remove,
      addThousandth: many.add,
      removeThousandth: many.remove,
    };
    const time = await medianTimes(tasks, { keepsOrder: true });
    return [
      milliseconds(`${mode}: adding the 10th`, time.addTenth),
      milliseconds(`${mode}: adding the 1,000th`, time.addThousandth),
      milliseconds(`${mode}: removing the 10th`, time.removeTenth),
      milliseconds(`${mode}: removing the 1,000th`, time.removeThousandth),
      ratio(`${mode}: the 1,000th against the 10th`, time.addThousandth / time.addTenth, 2),
    ];
  });
}

async function seed(
  runtime: Runtime,
  mode: PortMode,
  count: number,
): Promise<Record<'add' | 'remove', () => Promise<void>>> {
  const { db } = runtime;
  const actor = await addProject(runtime, `${mode}-${count}`);
  const groups = await seedGroups(runtime, actor, 1);
  const nodes = await seedInterfaces(
    runtime,
    actor,
    times(NODES, () => groups),
  );
  const { network_id: network } = await db.interface.findFirstOrThrow({ where: { id: nodes[0] } });
  const { id } = await runtime.write(actor, (write) =>
    createCluster(write, { name: 'bench', network, nodes, backend_port_mode: mode }),
  );
  // Every other port, so that no two merge into one range.
  const apps = times(count + 1, (at) => app(`app-${at}`, 30000 + 2 * at));
  const apply = (items: object[]) =>
    runtime.write(actor, (write) => applyToCluster(write, { id }, filesOf(...items)));
  const last = apps.splice(count);
  while (apps.length > 0) await apply(apps.splice(0, PER_FILE));
  await db.$executeRaw`ANALYZE`;

  return {
    async add() {
      assert.equal((await apply(last)).balancers[0]?.result, 'created');
    },
    async remove() {
      const where = { cluster_id: id, stack: `Ingress shop/app-${count}` };
      const balancer = await db.balancer.findFirstOrThrow({ where });
      await runtime.write(actor, (write) => deleteBalancer(write, { id }, balancer.id));
    },
  };
}
