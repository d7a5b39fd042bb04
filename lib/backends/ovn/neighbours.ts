import type { Logger } from 'pino';

import { OWNER_KEY } from '@/lib/compile/ovn/rows';
import type { Db } from '@/lib/db/database';

import { globalRow, type LiveRows } from './northbound';
import { stampedInstallations } from './stamp';
import { HELD_BACK } from './status';

/** The other installations in this OVN. Each has a default deny, whose UUID is its id. */
export function otherInstallations(live: LiveRows, installationId: string): string[] {
  const groups = live.table('Port_Group');
  const stamped = stampedInstallations(globalRow(live)?.external_ids);
  // Once we are established this runs at every write, and the stamps spare it a scan.
  const candidates = stamped.includes(installationId) ? stamped : [...groups.keys()];
  return candidates.filter(
    (id) => id !== installationId && groups.get(id)?.external_ids.get(OWNER_KEY) === id,
  );
}

/** Those that must stop us: they were here first, and nobody has said that we may join them. */
export function strangersIn(
  live: LiveRows,
  installationId: string,
  known: readonly string[],
): string[] {
  if (stampedInstallations(globalRow(live)?.external_ids).includes(installationId)) return [];
  return otherInstallations(live, installationId).filter((id) => !known.includes(id));
}

interface NeighbourParts {
  live: LiveRows;
  db: Db;
  installationId: string;
  log: Logger;
  /** The operator has said that this OVN is shared on purpose. */
  mayShare: boolean;
}

/**
 * An OVN that holds another installation's rows and none of ours most often means a lost or wrong
 * database, so we keep out. Those that we have lived beside are stored, and outlast a wipe of OVN.
 */
export class Neighbours {
  private known: readonly string[] | undefined;
  private hasWarned = false;

  constructor(private readonly parts: NeighbourParts) {}

  get areInTheWay(): boolean {
    const { live, installationId, mayShare } = this.parts;
    return !mayShare && strangersIn(live, installationId, this.known ?? []).length > 0;
  }

  /** Call before each look at `areInTheWay` that leads to a write. */
  async meet(): Promise<void> {
    const { live, db, installationId, log } = this.parts;
    const others = otherInstallations(live, installationId);
    if (this.known && others.every((id) => this.known?.includes(id))) return;
    const known = (await db.installation.findFirstOrThrow()).neighbours;
    this.known = known;
    const installations = otherInstallations(live, installationId).filter(
      (id) => !known.includes(id),
    );
    if (this.areInTheWay) {
      if (!this.hasWarned) log.error({ installations }, HELD_BACK);
      this.hasWarned = true;
    } else if (installations.length > 0) {
      await db.installation.updateMany({ data: { neighbours: { push: installations } } });
      this.known = [...known, ...installations];
      log.warn(
        { installations },
        'Sharing OVN with another installation, whose rows are left alone',
      );
    }
  }
}
