import { isDeepStrictEqual } from 'node:util';

import type { Snapshot } from '@/lib/model/changed-fields';
import type { ShownQuarantine } from '@/lib/model/schemas/quarantine';

/** A quarantine is logged as a change of its interface, and is worded and undone as a kind of its own. */
export const QUARANTINE_KIND = 'quarantine';

interface Transition {
  kind: string;
  id: string;
  before?: Snapshot;
  after?: Snapshot;
}

/** Undefined for any other change. Nothing else of an interface changes together with its quarantine. */
export function asQuarantine({ kind, id, before, after }: Transition): Transition | undefined {
  if (kind !== 'interface' || !before || !after) return undefined;
  const [was, is] = [quarantineTerms(before), quarantineTerms(after)];
  if (isDeepStrictEqual(was.quarantine, is.quarantine)) return undefined;
  return { kind: QUARANTINE_KIND, id, before: was, after: is };
}

/** Without its time, which an undo cannot set back. */
export function quarantineTerms(port: Snapshot): Snapshot {
  const held = port.quarantine as ShownQuarantine | undefined;
  return { name: port.name, quarantine: held ? { reason: held.reason, allow: held.allow } : null };
}
