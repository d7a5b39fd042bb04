import { isOperator } from '@/lib/auth/permissions';
import type { Candidate } from '@/lib/binding/drivers';
import type { Host, Level } from '@/lib/binding/model';
import { ALL_DRIVERS, entriesCharged } from '@/lib/binding/registry';
import { describeObjections, unmet, validate, type Verdict } from '@/lib/binding/validate';
import type { Db, Prisma } from '@/lib/db/database';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';

import { unshuttableAmong } from '../common/placement';
import { loadHost } from './load-host';
import { loadPoliciesOver, loadRuleSizes, type PortRow, toPort, WITH_PORT } from './load-ports';

export interface Judged {
  row: PortRow;
  verdicts: Verdict[];
  entries: number;
  storedEntries: number;
}

/** Refuses the write unless the drivers of these bindings can enforce what it leaves behind. */
export async function revalidate(
  write: Write,
  where: Prisma.BindingWhereInput,
  unfiltered?: ReadonlySet<string>,
): Promise<void> {
  const judged = await judgeBindings(write.db, where, unfiltered);
  const broken = judged.filter(({ verdicts }) => unmet(verdicts));
  if (broken.length > 0) refuse(write, broken);
  for (const { row, entries, storedEntries } of judged) {
    if (entries === storedEntries) continue;
    await write.db.binding.updateMany({ where: { interface_id: row.id }, data: { entries } });
  }
}

/**
 * Validates the committed levels again. Nothing is rebound, so no host's liveness counts. The
 * `unfiltered` interfaces, by default those that nothing filters now, stand in the way of no operator
 * policy: they were bound before it, and its status says that they are left out.
 */
export async function judgeBindings(
  db: Db,
  where: Prisma.BindingWhereInput,
  unfiltered?: ReadonlySet<string>,
): Promise<Judged[]> {
  const bindings = await db.binding.findMany({
    where: { AND: [where, { vif_type: { not: BINDING_FAILED } }] },
    omit: { trace: true },
    include: { interface: { include: WITH_PORT } },
  });
  const watched = bindings.filter(({ depends_on_rules }) => depends_on_rules);
  const policies = await loadPoliciesOver(
    db,
    bindings.map((binding) => binding.interface),
  );
  const sizes = await loadRuleSizes(
    db,
    watched.map((binding) => binding.interface),
    policies,
  );
  const mayBeExempt = policies.length > 0 && watched.length > 0;
  const exempt =
    unfiltered ?? (mayBeExempt ? await unshuttableAmong(db, { binding: where }) : undefined);

  const hosts = new Map<string, Host>();
  const growth = new Map<string | null, number>();
  const cases = [];
  for (const { interface: row, ...binding } of bindings) {
    const key = `${row.network_id} ${row.host_name}`;
    const host = hosts.get(key) ?? (await loadHost(db, [], row));
    hosts.set(key, host);
    const port = toPort(
      row,
      exempt?.has(row.id) ? [] : policies,
      binding.depends_on_rules ? sizes : undefined,
    );
    const candidate = { port, host, levels: binding.levels as unknown as Level[] };
    // Each one's cost first, as if there were room, so that all are then judged by the true total.
    const entries = entriesCharged(port, validate(ALL_DRIVERS, withLoad(candidate, -Infinity)));
    growth.set(binding.switch_id, (growth.get(binding.switch_id) ?? 0) + entries - binding.entries);
    cases.push({ row, binding, candidate, entries });
  }
  return cases.map(({ row, binding, candidate, entries }) => {
    const others = (growth.get(binding.switch_id) ?? 0) - entries;
    const verdicts = validate(ALL_DRIVERS, withLoad(candidate, others));
    return { row, verdicts, entries, storedEntries: binding.entries };
  });
}

function withLoad(candidate: Candidate, added: number): Candidate {
  const { host } = candidate;
  if (!host.rackSwitch) return candidate;
  const rackSwitch = { ...host.rackSwitch, usedByOthers: host.rackSwitch.usedByOthers + added };
  return { ...candidate, host: { ...host, rackSwitch } };
}

function refuse({ actor }: Write, broken: readonly Judged[]): never {
  const seen = broken.filter(({ row }) => isOperator(actor) || row.project_id === actor.projectId);
  const { row, verdicts } = seen[0] ?? (broken[0] as Judged);
  const verdict = unmet(verdicts) as Verdict;
  const whom = seen[0] ? `interface ${row.name || row.id}` : 'an interface in another project';
  const remedy = verdict.answers.at(-1)?.objection?.remedy ?? '';
  const message = `After this change, ${verdict.extension} could not be enforced on ${whom}. ${describeObjections(verdict)} ${remedy}`;
  const blockers = seen
    .slice(0, 50)
    .map(({ row: { id, name } }) => ({ kind: 'interface' as const, id, name }));
  throw new ServiceError('NotEnforceable', message.trim(), { blockers });
}
