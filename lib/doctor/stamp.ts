import { isInHistory } from '@/lib/backends/history';
import { otherInstallations, strangersIn } from '@/lib/backends/ovn/neighbours';
import { globalRow, type LiveRows } from '@/lib/backends/ovn/northbound';
import { readStamp } from '@/lib/backends/ovn/stamp';
import type { DatabaseFacts } from '@/lib/db/facts';
import type { OvnSettings } from '@/lib/model/settings';

import { type Check, comesTrue, fault, ok, warning } from './check';

const CHECK = "OVN's rows";

interface Evidence {
  live: LiveRows;
  /** NB_Global's labels from before the facts were read, so that no write can come between. */
  labels: ReadonlyMap<string, string> | undefined;
  facts: DatabaseFacts;
}

/** Whether this database is the one that wrote what OVN holds. */
export async function checkStamp(
  { live, labels, facts: { installation, isServed } }: Evidence,
  { overwrite, share }: OvnSettings,
  patienceMs: number,
): Promise<Check> {
  const { id = '', generation = 0, neighbours = [], termEnds = {} } = installation ?? {};
  const strangers = strangersIn(live, id, neighbours);
  if (strangers.length > 0 && !share) {
    return fault(
      CHECK,
      `They are those of another installation (${strangers.join(', ')}), so this one writes nothing.`,
      'Restore or connect the database that wrote them. To run beside it, start once with --ovn-share.',
    );
  }
  const stamp = readStamp(id, labels);
  if (stamp && !isInHistory(termEnds, stamp)) {
    return fault(
      CHECK,
      `They were written from a newer database, at its generation ${stamp.generation}, so this one writes nothing.`,
      'Restore a newer backup. To impose this one and undo the later changes, start once with --ovn-overwrite.',
    );
  }
  if (overwrite) {
    const finding = '--ovn-overwrite is set, and would let an older database undo newer rules.';
    return warning(CHECK, finding, 'Remove the flag, or PORTCULLIS_OVN_OVERWRITE.');
  }

  const written = (): number => readStamp(id, globalRow(live)?.external_ids)?.generation ?? -1;
  if (await comesTrue(isServed ? patienceMs : 0, () => written() >= generation)) {
    const others = otherInstallations(live, id);
    const beside =
      others.length > 0 ? ` OVN is shared with installation ${others.join(', ')}.` : '';
    return ok(CHECK, `They were written from this database's newest change.${beside}`);
  }
  const finding = 'Saved changes have not reached OVN.';
  return isServed
    ? fault(CHECK, finding, 'See that the server has this --ovn-nb. Its log says what OVN refuses.')
    : warning(CHECK, finding, 'Start the server.');
}
