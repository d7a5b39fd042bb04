import type { Change } from './change';
import type { Write } from './context';
import type { KindStates, ObjectKind } from './kinds';
import type { Transition } from './kinds/descriptor';

type Owned<Kind extends ObjectKind> = KindStates[Kind] & { id: string; project_id: string };

export function announceCreate<Kind extends ObjectKind, State extends Owned<Kind>>(
  write: Write,
  kind: Kind,
  after: State,
): State {
  announce(write, kind, after, { after });
  return after;
}

export function announceUpdate<Kind extends ObjectKind, State extends Owned<Kind>>(
  write: Write,
  kind: Kind,
  before: State,
  after: State,
): State {
  announce(write, kind, after, { before, after });
  return after;
}

export function announceDelete<Kind extends ObjectKind>(
  write: Write,
  kind: Kind,
  before: Owned<Kind>,
): void {
  announce(write, kind, before, { before });
}

function announce<Kind extends ObjectKind>(
  write: Write,
  kind: Kind,
  { id, project_id }: Owned<Kind>,
  states: Omit<Transition<KindStates[Kind]>, 'id'>,
): void {
  const change: Change<Kind> = { kind, id, projectId: project_id, ...states };
  write.announce(change as Change);
}
