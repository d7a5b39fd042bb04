import { compileDefaultAllow } from '@/lib/compile/ovn/default-allow';

import type { DesiredState } from './desired';
import { dropsByDefault } from './global-options';
import { globalRow, type LiveRows } from './northbound';

/** Keeps the ACLs that undo `default_acl_drop` in the desired state while that option is set. */
export class DefaultAllow {
  private readonly switchIds = new Set<string>();
  private isWanted = false;

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
  ) {}

  /** Call after either side changes, with the desired rows that did. Gives those it touches. */
  follow(changedRows: Iterable<string> = []): Iterable<string> {
    const { live, desired, switchIds } = this;
    let switchesChanged = false;
    for (const uuid of changedRows) {
      const isSwitch = desired.rows.get(uuid)?.table === 'Logical_Switch';
      switchesChanged ||= isSwitch !== switchIds.has(uuid);
      if (isSwitch) switchIds.add(uuid);
      else switchIds.delete(uuid);
    }
    const isWanted = dropsByDefault(globalRow(live)?.options);
    if (isWanted === this.isWanted && !(isWanted && switchesChanged)) return [];
    this.isWanted = isWanted;
    const rows = isWanted ? compileDefaultAllow(desired.installationId, [...switchIds]) : undefined;
    return desired.setDerived(DEFAULT_ALLOW, rows);
  }
}

export const DEFAULT_ALLOW = 'default-allow';
