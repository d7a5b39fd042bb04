import { bypassesHost } from '@/lib/binding/mechanisms/sriovnicswitch';
import { TOR } from '@/lib/binding/mechanisms/tor';
import type { Host, Port } from '@/lib/binding/model';
import { backendOf, dependsOnRules, driversIn, entriesCharged } from '@/lib/binding/registry';
import { type Attempt, type Bound, type Outcome, search } from '@/lib/binding/search';
import { describeObjections } from '@/lib/binding/validate';
import type { Db, Prisma } from '@/lib/db/database';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';

import { freeUnusedVlans, holdVlan, physnetLock } from '../networks/segments';
import { loadHost } from './load-host';
import { loadPoliciesOver, loadRuleSizes, type PortRow, toPort, WITH_PORT } from './load-ports';
import { holdSwitches } from './locks';

type Columns = Omit<Prisma.BindingCreateManyInput, 'interface_id' | 'trace'>;

/** An adopted TAP is on its bridge already, so no other driver may take it. */
export const TAP_DRIVERS = ['openvswitch'];

/** Forgets the interface's binding, and searches afresh if it names a host. */
export async function rebind(write: Write, id: string): Promise<void> {
  const { db, binder } = write;
  const row = await db.interface.findUniqueOrThrow({
    where: { id },
    include: { ...WITH_PORT, adoption: true },
  });
  const wiring = await db.hostWiring.findUnique({ where: { host_name: row.host_name } });
  if (wiring?.switch_physnet) {
    await holdSwitches(write, async () => [wiring.switch_id]);
    await write.lock(physnetLock(wiring.switch_physnet));
  }
  await db.binding.deleteMany({ where: { interface_id: id } });

  if (row.host_name) {
    const host = await loadHost(db, binder.chassis(), row);
    const order = row.adoption ? TAP_DRIVERS : binder.driverOrder;
    const { port, bound, trace } = await searchFor(db, order, row, host);
    const columns = bound ? await commit(write, row, bound, port, host) : failure(port, host);
    await db.binding.createMany({ data: { interface_id: id, trace: trace as object, ...columns } });
  }
  await freeUnusedVlans(write, row.network_id);
}

/** For a guest that is running already, which a failed binding would cut off. */
export async function requireBound({ db }: Write, id: string, field: string): Promise<void> {
  const where = { interface_id: id, vif_type: BINDING_FAILED };
  const failed = await db.binding.findFirst({ where });
  if (!failed) return;
  const reasons = (failed.trace as unknown as Attempt[]).flatMap((step) =>
    step.kind === 'declined'
      ? `Driver ${step.driver}: ${step.objection.reason}.`
      : step.verdicts.map(describeObjections).filter(Boolean),
  );
  throw fieldError('NotEnforceable', field, `It cannot be bound. ${reasons.join(' ')}`);
}

/** Most interfaces go straight to a driver that takes any rule, and theirs are never read. */
async function searchFor(
  db: Db,
  order: readonly string[],
  row: PortRow,
  host: Host,
): Promise<Outcome & { port: Port }> {
  const run = (port: Port): Outcome & { port: Port } => ({
    ...search(driversIn(order), { port, host }),
    port,
  });
  const policies = await loadPoliciesOver(db, [row]);
  const first = run(toPort(row, policies));
  const needsRules = first.trace.some(
    (step) => step.kind === 'candidate' && dependsOnRules(step.levels),
  );
  return needsRules ? run(toPort(row, policies, await loadRuleSizes(db, [row], policies))) : first;
}

async function commit(
  write: Write,
  { network_id }: PortRow,
  { levels, vif, verdicts }: Bound,
  port: Port,
  host: Host,
): Promise<Columns> {
  const backend = backendOf(levels, host);
  const dynamic = levels.find(({ segment }) => segment.isDynamic)?.segment;
  return {
    vif_type: vif.type,
    vif_details: vif.details,
    levels: levels as object,
    backend: backend?.name,
    agent_id: backend?.agent?.hostId,
    switch_id: levels.some(({ driver }) => driver === TOR) ? host.rackSwitch?.hostId : null,
    segment_id: dynamic && (await holdVlan(write, network_id, dynamic)),
    entries: entriesCharged(port, verdicts),
    depends_on_rules: dependsOnRules(levels),
  };
}

/** Should its guest be plugged in all the same, the agent that would see it keeps it shut. */
function failure(port: Port, host: Host): Columns {
  const agent = bypassesHost(port) ? host.rackSwitch : host.agent;
  const agent_id = agent?.bridge ? agent.hostId : null;
  return { vif_type: BINDING_FAILED, vif_details: {}, levels: [], agent_id };
}
