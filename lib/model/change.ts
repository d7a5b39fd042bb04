import { type Actor, isOperator } from '@/lib/auth/permissions';
import type { ObjectKey } from '@/lib/compile/object-key';
import type { Surroundings } from '@/lib/compile/ovn/owners/surroundings';

import { KINDS, type KindStates, type ObjectKind } from './kinds';
import type { KindDescriptor, Transition } from './kinds/descriptor';
import type { Subject } from './subject';

/** What an impact must know of a port that is adopted, accepted or released. It is not logged. */
export interface Handover {
  /** Absent where nothing but our own rules judges the port's traffic. */
  surroundings?: Surroundings;
  /** It passed nothing until now, whatever its groups admit. */
  wasShut?: boolean;
  /** What else an adoption does that cannot be told as packets of this port. A sentence each. */
  hazards?: readonly string[];
}

/** One object's change, as a service announces it. Testing `kind` tells the type of its states. */
export type Change<Kind extends ObjectKind = ObjectKind> = {
  [Each in Kind]: Transition<KindStates[Each]> & {
    readonly kind: Each;
    readonly projectId: string | null;
    /** The cluster that made the change, if one did. */
    readonly manager?: string;
    readonly handover?: Handover;
  };
}[Kind];

type Effects = { [Kind in ObjectKind]: Pick<KindDescriptor<KindStates[Kind]>, 'keys' | 'awaited'> };

const EFFECTS: Effects = KINDS;

/** What the backends must compile again. */
export function keysOf<Kind extends ObjectKind>(change: Change<Kind>): ObjectKey[] {
  return EFFECTS[change.kind].keys(change);
}

/** The objects whose statuses together say how far a write has reached the switches. */
export function subjectsOfChanges(actor: Actor, changes: readonly Change[]): Subject[] {
  const gone = new Set(changes.flatMap(({ id, after }) => (after ? [] : id)));
  const subjects = changes
    .filter(({ projectId }) => isOperator(actor) || projectId === actor.projectId)
    .flatMap(
      <Kind extends ObjectKind>(change: Change<Kind>) => EFFECTS[change.kind].awaited(change) ?? [],
    )
    .filter(({ id }) => !gone.has(id));
  return [...new Map(subjects.map((subject) => [subject.id, subject])).values()];
}

/** Each object of one kind as it was before the whole write and is after it. */
export function netChanges<Kind extends ObjectKind>(
  changes: readonly Change[],
  kind: Kind,
): Transition<KindStates[Kind]>[] {
  const byId = new Map<string, Transition<object>>();
  for (const { id, before, after } of changes.filter((change) => change.kind === kind)) {
    byId.set(id, { id, before: (byId.get(id) ?? { before }).before, after });
  }
  return [...byId.values()] as Transition<KindStates[Kind]>[];
}

/** The one or two states that a changed object has. */
export function statesOf<State>({ before, after }: Transition<State>): State[] {
  return [before, after].filter((state) => state !== undefined);
}
