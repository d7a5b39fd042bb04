import { compareTexts } from '@/lib/formats/policy-manifests/write';
import { SHAREABLE_KINDS } from '@/lib/model/schemas/shares';

import { Directory } from '../project-objects/directory';
import { type StoredObject, type ProjectObjects, isEditable } from '../project-objects/load';

/** For each object's id, the most readable reference that stands for it alone. */
export function referencesIn(inProject: ProjectObjects): (id: string) => string {
  const references = new Map<string, string>();
  for (const kind of SHAREABLE_KINDS) {
    const objects: StoredObject[] = inProject.objects[kind];
    const directory = new Directory(inProject, objects);
    for (const object of objects) {
      const { id, name, project, project_id } = object;
      const spelling = project_id === inProject.projectId ? name : `${project.name}/${name}`;
      const [found, other] = directory.find(spelling);
      if (name !== '' && found === object && !other) references.set(id, spelling);
    }
  }
  return (id) => references.get(id) ?? id;
}

/** The project's own objects of one kind, in an order that does not change. */
export function exported<Held extends StoredObject>(
  inProject: ProjectObjects,
  objects: Held[],
): Held[] {
  return objects
    .filter((object) => isEditable(inProject, object))
    .sort((a, b) => compareTexts(a.name, b.name) || compareTexts(a.id, b.id));
}
