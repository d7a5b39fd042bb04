import type { ObjectKind, Write } from './context';

interface Announced {
  id: string;
  project_id: string;
}

export function announceCreate<T extends Announced>(write: Write, kind: ObjectKind, after: T): T {
  write.announce({ kind, id: after.id, projectId: after.project_id, after });
  return after;
}

export function announceUpdate<T extends Announced>(
  write: Write,
  kind: ObjectKind,
  before: T,
  after: T,
): T {
  write.announce({ kind, id: after.id, projectId: after.project_id, before, after });
  return after;
}

export function announceDelete(write: Write, kind: ObjectKind, before: Announced): void {
  write.announce({ kind, id: before.id, projectId: before.project_id, before });
}
