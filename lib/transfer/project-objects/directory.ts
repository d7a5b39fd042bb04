import { groupBy } from '@/lib/policy/group-by';

import type { StoredObject, ProjectObjects } from './load';

/** Resolves references as `resolveReference` does, but in memory: a file may hold thousands. */
export class Directory<Held extends StoredObject> {
  private readonly byId = new Map<string, Held>();
  private readonly byName: Map<string, [string, Held][]>;

  constructor({ projectId, origins }: ProjectObjects, objects: readonly Held[]) {
    for (const object of objects) {
      const sourceId = origins.get(object.id)?.source_id;
      if (sourceId) this.byId.set(sourceId, object);
    }
    for (const object of objects) this.byId.set(object.id, object);
    const names = objects.flatMap((object) => {
      const { name, project, project_id } = object;
      const spellings = [`${project.name}/${name}`, `${project_id}/${name}`];
      if (project_id === projectId) spellings.push(name);
      return spellings.map((spelling): [string, Held] => [spelling, object]);
    });
    this.byName = groupBy(names, ([spelling]) => spelling);
  }

  /** By its own id, or by the one that it had in the file that it came from. */
  withId(id: string): Held | undefined {
    return this.byId.get(id);
  }

  /** All that a reference may stand for. More than one is an ambiguity. */
  find(reference: string): Held[] {
    const found = this.withId(reference);
    return found ? [found] : (this.byName.get(reference) ?? []).map(([, object]) => object);
  }
}
