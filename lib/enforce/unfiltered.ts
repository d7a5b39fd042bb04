import { splitKey } from '@/lib/compile/object-key';
import type { Db, Prisma } from '@/lib/db/database';
import { BINDING_FAILED } from '@/lib/services/binding/schema';
import { passingRackSwitch } from '@/lib/services/hosts/placement';

import type { Step } from './follower';
import type { BackendParts, Finding, Status, Subject } from './types';

const select = {
  id: true,
  admin_state_up: true,
  port_security_enabled: true,
  network: { select: { admin_state_up: true } },
  binding: { select: { vif_type: true, agent_id: true } },
} satisfies Prisma.InterfaceSelect;

type Row = Prisma.InterfaceGetPayload<{ select: typeof select }>;
type Word = Pick<Status, 'state' | 'reason'>;

const UNUSUAL = {
  OR: [
    { binding: null, vnic_type: { not: 'normal' } },
    { binding: { vif_type: BINDING_FAILED } },
    { binding: { on_ovn: false, depends_on_rules: true } },
  ],
} satisfies Prisma.InterfaceWhereInput;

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

  private async load(db: Db, { changed }: Step): Promise<() => void> {
    const keys = (changed ?? []).map(splitKey);
    const idsOf = (kind: string): string[] => keys.flatMap((k) => (k.kind === kind ? k.id : []));
    const [ids, networks] = [idsOf('interface'), idsOf('network')];
    const hosts = idsOf('wiring');
    if (changed && ids.length + networks.length + hosts.length === 0) return () => {};

    const reached = changed
      ? {
          OR: [{ id: { in: ids } }, { network_id: { in: networks } }, { host_name: { in: hosts } }],
        }
      : {};
    const rows = await db.interface.findMany({ where: { AND: [reached, UNUSUAL] }, select });
    const leaking =
      rows.length === 0
        ? []
        : await db.interface.findMany({
            where: { AND: [reached, await passingRackSwitch(db)] },
            select: { id: true },
          });
    const leakingIds = new Set(leaking.map(({ id }) => id));
    return () => {
      if (!changed) this.words.clear();
      for (const id of [...ids, ...rows.map((row) => row.id)]) this.words.delete(id);
      for (const row of rows) {
        const word = wordOn(row, leakingIds.has(row.id));
        if (word) this.words.set(row.id, word);
      }
    };
  }
}

function wordOn({ binding, network, ...port }: Row, passesSwitch: boolean): Word | undefined {
  if (!binding) {
    return { state: 'pending', reason: 'It has no port until an operator gives it a host.' };
  }
  if (binding.vif_type === BINDING_FAILED) {
    const reason = 'No driver on its host could bind it and enforce its policy, so it has no port.';
    return { state: 'failed', reason };
  }
  const isUp = port.admin_state_up && network.admin_state_up;
  if (isUp && !port.port_security_enabled) {
    const reason = 'Nothing filters it: port security is off, and it bypasses its host.';
    return { state: 'no_switch', reason };
  }
  if (passesSwitch) {
    const reason =
      'Its admin state is down, but without VEPA other functions of its NIC still reach it.';
    return { state: 'failed', reason };
  }
  if (binding.agent_id) return undefined;
  return isUp
    ? { state: 'applied', reason: 'Its driver enforces it by means that cannot be confirmed here.' }
    : { state: 'failed', reason: 'Its admin state is down, but no switch on its way can shut it.' };
}
