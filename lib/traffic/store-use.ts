import type { Selectable } from 'kysely';

import type { Db } from '@/lib/db/database';
import { kysely, rowsOf, type Tables } from '@/lib/db/query';
import { Pace } from '@/lib/model/pace';
import { groupBy } from '@/lib/policy/group-by';
import { QUARANTINE } from '@/lib/policy/operator/policy';
import type { PortRange, PortSet } from '@/lib/policy/port-set';
import { TCP } from '@/lib/policy/protocol';
import type { Rule } from '@/lib/policy/rule';
import type { Judged } from './attribute';
import { greatest, mergedBy } from './store-records';

type RuleTally = Omit<Selectable<Tables['rule_use']>, 'last_used'> & { last: number };
type PortTally = Omit<Selectable<Tables['port_use']>, 'last_used'> & { last: number };

/**
 * Credits each rule, and each port of a port group, with what it decided. Hundreds of rules may
 * admit each record, so the tallies are paced and make nothing for each pair.
 */
export async function storeUse(db: Db, records: readonly Judged[]): Promise<void> {
  await storeRuleUse(db, await tallyRules(records));
  await storePortUse(db, await tallyPorts(records));
}

/** What looks like a scan in another protocol may be one-way traffic on many ports. */
function isTcpScan({ shape, protocol }: Judged): boolean {
  return shape === 'scan' && protocol === TCP;
}

async function tallyRules(records: readonly Judged[]): Promise<RuleTally[]> {
  const pace = new Pace();
  const byProject: RuleTally[][] = [];
  for (const [project_id, own] of groupBy(records, ({ port }) => port.project_id)) {
    const tallies = new Map<string, RuleTally>();
    await pace.each(own, (record) => {
      const { rules, partly, last } = record;
      const credit = ({ id, groupId }: Rule, connections: number): void => {
        if (groupId === QUARANTINE) return;
        const tally = tallies.get(id) ?? {
          rule_id: id,
          project_id,
          connections: 0,
          alone: 0,
          last,
        };
        tally.connections += connections;
        if (rules.length + partly.length === 1) tally.alone += connections;
        tally.last = Math.max(tally.last, last);
        tallies.set(id, tally);
      };
      for (const rule of rules) credit(rule, record.connections);
      // Of a record that stands for many, a rule may have admitted none. It must not pass for unused.
      if (!isTcpScan(record)) for (const rule of partly) credit(rule, 0);
    });
    byProject.push([...tallies.values()]);
  }
  return byProject.flat();
}

async function tallyPorts(records: readonly Judged[]): Promise<PortTally[]> {
  const tallies = new Map<string, PortTally>();
  await new Pace().each(records, (record) => {
    const { rules, partly, places, last } = record;
    if (isTcpScan(record)) return;
    const credited = new Set<string>();
    for (const rule of [...rules, ...partly]) {
      const { selector } = rule;
      // A port group's use is that of the security groups' rules on it.
      if (selector.kind !== 'ports' || 'action' in rule) continue;
      const { portGroupId: port_group_id, ports } = selector;
      if (!port_group_id || credited.has(port_group_id)) continue;
      credited.add(port_group_id);
      for (const { min, max } of creditedOf(ports, places)) {
        const tally = { port_group_id, first_port: min, last_port: max, last };
        const key = portKey(tally);
        if (last >= (tallies.get(key)?.last ?? 0)) tallies.set(key, tally);
      }
    }
  });
  return [...tallies.values()];
}

/** Records can span any two ports, so one that spans several credits the group's own ranges that it meets. */
function creditedOf(ports: PortSet, [first, last]: Judged['places']): readonly PortRange[] {
  // Port 0 is where the datapath does not know the port.
  if (last === 0) return ports;
  if (first === last) return [{ min: first, max: last }];
  return ports.filter(({ min, max }) => min <= last && first <= max);
}

function portKey({ port_group_id, first_port, last_port }: PortTally): string {
  return `${port_group_id} ${first_port} ${last_port}`;
}

async function storeRuleUse(db: Db, tallies: readonly RuleTally[]): Promise<void> {
  if (tallies.length === 0) return;
  const rows = mergedBy(
    tallies,
    ({ rule_id, project_id }) => `${rule_id} ${project_id}`,
    ([{ last, ...tally }]) => ({ ...tally, last_used: new Date(last) }),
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

async function storePortUse(db: Db, tallies: readonly PortTally[]): Promise<void> {
  if (tallies.length === 0) return;
  const rows = mergedBy(tallies, portKey, ([{ last, ...key }]) => ({
    ...key,
    last_used: new Date(last),
  }));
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
