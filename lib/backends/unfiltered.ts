import type { SqlBool } from 'kysely';

import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { arrayOf, kysely } from '@/lib/db/query';
import { type ChangedIds, idsByKind, selectAffected, sourcesOf } from '@/lib/model/affected-by';
import { loadOperatorPolicies } from '@/lib/model/load-operator-policies';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';
import type { Subject } from '@/lib/model/subject';
import { appliesTo, type OperatorPolicy } from '@/lib/policy/operator/policy';
import { remembered } from '@/lib/policy/remembered';
import { passingRackSwitch } from '@/lib/resources/common/placement';

import type { Step } from './follower';
import { Tally } from './tally';
import type { BackendParts, Finding, Status } from './types';

interface Row {
  id: string;
  project_id: string;
  group_ids: string[];
  quarantined_at: Date | null;
  is_up: SqlBool;
  port_security_enabled: boolean;
  /** Null without a binding. */
  vif_type: string | null;
  agent_id: string | null;
}

type Word = Pick<Status, 'state' | 'reason'>;

/** Answers for the interfaces that no backend filters, so that no backend's word is taken for them. */
export class UnfilteredInterfaces {
  private readonly words = new Map<string, Word>();
  /** For each interface that escapes its operator policies: those, and what they name. */
  private readonly escaped = new Map<string, ObjectKey[]>();
  private readonly escapers = new Tally<string>();

  constructor({ follower }: BackendParts) {
    follower.feed((db, step) => this.load(db, step));
  }

  find({ kind, id }: Subject): Finding | undefined {
    const word = kind === 'interface' ? this.words.get(id) : undefined;
    return (
      word && { status: { ...word, confirmed: [], lagging: [] }, share: 'none', isStuck: true }
    );
  }

  /** Keeps an operator policy from reading as enforced while it applies to an interface that nothing filters. */
  qualify({ kind, id }: Subject, finding: Finding): Finding {
    const { size } = this.escapers.under(objectKey(kind, id));
    if (size === 0) return finding;
    const { state, reason } = finding.status;
    // A project may read the status of what a policy names, and must not learn another's count.
    const caveat =
      kind === 'operator_policy'
        ? `Nothing can filter ${size === 1 ? 'one interface' : `${size} interfaces`} that it applies to.`
        : 'An operator policy that names it applies to an interface that nothing can filter.';
    const status = { ...finding.status, reason: `${caveat} ${reason}` };
    return state === 'enforced'
      ? { ...finding, status: { ...status, state: 'applied' }, isStuck: true }
      : { ...finding, status };
  }

  keys(): ObjectKey[] {
    return [...this.words.keys()].map((id) => objectKey('interface', id));
  }

  private async load(db: Db, { changed }: Step): Promise<() => void> {
    // A new policy may reach any interface.
    const ids = changed && !changed.includes(ANY_OPERATOR_POLICY) ? idsByKind(changed) : undefined;
    const rows = await loadUnusual(db, ids);
    const leakingIds = await findPassingRackSwitch(db, rows);
    const policies =
      rows.length > 0
        ? (await loadOperatorPolicies(db)).filter(({ rules }) => rules.length > 0)
        : [];
    return () => {
      const former = ids?.interface ?? [...this.words.keys()];
      for (const id of [...former, ...rows.map((row) => row.id)]) this.forget(id);
      for (const row of rows) {
        const target = { projectId: row.project_id, groupIds: row.group_ids };
        const applying = policies.filter((policy) => appliesTo(policy, target));
        const passesSwitch = leakingIds.has(row.id);
        const isBound = row.vif_type !== null && row.vif_type !== BINDING_FAILED;
        const isFilterable = row.agent_id !== null && !passesSwitch;
        if (isBound && isFilterable && (applying.length > 0 || row.quarantined_at)) continue;
        const word = wordOn(row, passesSwitch);
        if (!word) continue;
        this.words.set(row.id, word);
        if (!isBound || applying.length === 0) continue;
        const keys = [...new Set(applying.flatMap(keysOfPolicy))];
        this.escaped.set(row.id, keys);
        for (const key of keys) this.escapers.add(key, row.id, 1);
      }
    };
  }

  private forget(id: string): void {
    for (const key of this.escaped.get(id) ?? []) this.escapers.add(key, id, -1);
    this.escaped.delete(id);
    this.words.delete(id);
  }
}

const keysOfPolicy = remembered(({ id, rules }: OperatorPolicy): ObjectKey[] => [
  objectKey('operator_policy', id),
  ...rules.flatMap(sourcesOf),
]);

async function findPassingRackSwitch(db: Db, rows: readonly Row[]): Promise<Set<string>> {
  if (rows.length === 0) return new Set();
  const where = await passingRackSwitch(db);
  const found = await db.interface.findMany({ where, select: { id: true } });
  return new Set(found.map(({ id }) => id));
}

function wordOn(port: Row, passesSwitch: boolean): Word | undefined {
  if (port.vif_type === null) {
    return { state: 'pending', reason: 'It has no port until an operator gives it a host.' };
  }
  if (port.vif_type === BINDING_FAILED) {
    const reason = 'No driver on its host could bind it and enforce its policy, so it has no port.';
    return { state: 'failed', reason };
  }
  if (port.is_up && !port.port_security_enabled) {
    const reason = 'Nothing filters it: port security is off, and it bypasses its host.';
    return { state: 'no_switch', reason };
  }
  if (passesSwitch) {
    const reason =
      'Its admin state is down, but without VEPA other functions of its NIC still reach it.';
    return { state: 'failed', reason };
  }
  if (port.agent_id) return undefined;
  return port.is_up
    ? { state: 'applied', reason: 'Its driver enforces it by means that cannot be confirmed here.' }
    : { state: 'failed', reason: 'Its admin state is down, but no switch on its way can shut it.' };
}

function loadUnusual(db: Db, changed: ChangedIds | undefined): Promise<Row[]> {
  const query = kysely(db)
    .selectFrom('interfaces as i')
    .innerJoin('networks as n', 'n.id', 'network_id')
    .leftJoin('bindings', 'interface_id', 'i.id')
    .select([
      'i.id',
      'i.project_id',
      'i.port_security_enabled',
      'quarantined_at',
      'vif_type',
      'agent_id',
    ])
    .select((eb) =>
      arrayOf(
        eb
          .selectFrom('memberships')
          .select('security_group_id')
          .whereRef('memberships.interface_id', '=', 'i.id'),
      ).as('group_ids'),
    )
    .select((eb) => eb.and([eb.ref('i.admin_state_up'), eb.ref('n.admin_state_up')]).as('is_up'))
    .where((eb) =>
      eb.or([
        eb('vif_type', 'is', null).and('vnic_type', '<>', 'normal'),
        eb('vif_type', '=', BINDING_FAILED),
        eb('backend', 'is distinct from', 'ovn').and('depends_on_rules', '=', true),
      ]),
    );
  return selectAffected(query, changed, {
    interface: 'i.id',
    network: 'network_id',
    wiring: 'i.host_name',
  });
}
