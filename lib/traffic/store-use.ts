import type { Db } from '@/lib/db/database';
import { kysely, rowsOf } from '@/lib/db/query';
import { TCP } from '@/lib/policy/protocol';
import type { Rule } from '@/lib/policy/rule';
import { sumOf } from '@/lib/policy/sum-of';
import type { Judged } from './attribute';
import { greatest, lastOf, mergedBy } from './store-records';

interface Use {
  rule: Rule;
  record: Judged;
  connections: number;
  last: number;
}

/** Credits each rule, and each port of a port group, with what it admitted. */
export async function storeUse(db: Db, records: readonly Judged[]): Promise<void> {
  const uses = records.flatMap((record): Use[] => {
    const { rules, partly, connections, last } = record;
    // Of a record that stands for many, a rule may have admitted none. It must not pass for unused.
    const doubtful = isTcpScan(record) ? [] : partly;
    return [
      ...rules.map((rule) => ({ rule, record, connections, last })),
      ...doubtful.map((rule) => ({ rule, record, connections: 0, last })),
    ];
  });
  if (uses.length === 0) return;
  await storeRuleUse(db, uses);
  await storePortUse(db, uses);
}

/** What looks like a scan in another protocol may be one-way traffic on many ports. */
function isTcpScan({ shape, protocol }: Judged): boolean {
  return shape === 'scan' && protocol === TCP;
}

async function storeRuleUse(db: Db, uses: readonly Use[]): Promise<void> {
  const isAlone = ({ record }: Use): boolean => record.rules.length + record.partly.length === 1;
  const rows = mergedBy(
    uses,
    ({ rule, record }) => `${rule.id} ${record.port.project_id}`,
    (same) => ({
      rule_id: same[0].rule.id,
      project_id: same[0].record.port.project_id,
      connections: sumOf(same, ({ connections }) => connections),
      alone: sumOf(same.filter(isAlone), ({ connections }) => connections),
      last_used: lastOf(same),
    }),
  );
  await kysely(db)
    .insertInto('rule_use')
    .expression(rowsOf('rule_use', rows))
    .onConflict((conflict) =>
      conflict.columns(['rule_id', 'project_id']).doUpdateSet((eb) => ({
        connections: eb('rule_use.connections', '+', eb.ref('excluded.connections')),
        alone: eb('rule_use.alone', '+', eb.ref('excluded.alone')),
        last_used: greatest(eb.ref('rule_use.last_used'), eb.ref('excluded.last_used')),
      })),
    )
    .execute();
}

async function storePortUse(db: Db, uses: readonly Use[]): Promise<void> {
  const onPorts = uses.flatMap(({ rule: { selector }, record, last }) => {
    const { places } = record;
    if (selector.kind !== 'ports' || !selector.portGroupId || isTcpScan(record)) return [];
    // Port 0 is where the datapath does not know the port.
    const [first_port, last_port] = places[1] === 0 ? [0, 65_535] : places;
    return { port_group_id: selector.portGroupId, first_port, last_port, last };
  });
  if (onPorts.length === 0) return;
  const rows = mergedBy(
    onPorts,
    (use) => `${use.port_group_id} ${use.first_port} ${use.last_port}`,
    (same) => {
      const [{ last, ...key }] = same;
      return { ...key, last_used: lastOf(same) };
    },
  );
  await kysely(db)
    .insertInto('port_use')
    .expression(rowsOf('port_use', rows))
    .onConflict((conflict) =>
      conflict.columns(['port_group_id', 'first_port', 'last_port']).doUpdateSet((eb) => ({
        last_used: greatest(eb.ref('port_use.last_used'), eb.ref('excluded.last_used')),
      })),
    )
    .execute();
}
