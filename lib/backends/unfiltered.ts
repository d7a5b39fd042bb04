import type { SqlBool } from 'kysely';

import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import { type ChangedIds, idsByKind, selectAffected } from '@/lib/model/affected-by';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';
import type { Subject } from '@/lib/model/subject';
import { passingRackSwitch } from '@/lib/resources/common/placement';

import type { Step } from './follower';
import type { BackendParts, Finding, Status } from './types';

interface Row {
  id: string;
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

  constructor({ follower }: BackendParts) {
    follower.feed((db, step) => this.load(db, step));
  }

  find({ kind, id }: Subject): Finding | undefined {
    const word = kind === 'interface' ? this.words.get(id) : undefined;
    return (
      word && { status: { ...word, confirmed: [], lagging: [] }, share: 'none', isStuck: true }
    );
  }

  keys(): ObjectKey[] {
    return [...this.words.keys()].map((id) => objectKey('interface', id));
  }

  private async load(db: Db, { changed }: Step): Promise<() => void> {
    const ids = changed && idsByKind(changed);
    const rows = await loadUnusual(db, ids);
    const leakingIds = await findPassingRackSwitch(db, rows);
    return () => {
      if (!changed) this.words.clear();
      for (const id of [...(ids?.interface ?? []), ...rows.map((row) => row.id)])
        this.words.delete(id);
      for (const row of rows) {
        const word = wordOn(row, leakingIds.has(row.id));
        if (word) this.words.set(row.id, word);
      }
    };
  }
}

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
    .select(['i.id', 'i.port_security_enabled', 'vif_type', 'agent_id'])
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
