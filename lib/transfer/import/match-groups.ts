import { shortened } from '@/lib/formats/import/builder';
import type { Note, PlannedGroup } from '@/lib/formats/import/plan';
import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { Directory } from '../project-objects/directory';
import { type StoredGroup, type ProjectObjects, isEditable } from '../project-objects/load';

export interface MatchedGroup {
  planned: PlannedGroup;
  id: string;
  name: string;
  /** Absent when it is to be created. */
  held?: StoredGroup;
  /** Why its rules are not imported. */
  obstacle?: string;
}

/**
 * Finds each of a file's groups in the project: by id, then by name. Two groups are never made one,
 * since the members of each would gain the other's access.
 */
export function matchGroups(
  groups: readonly PlannedGroup[],
  inProject: ProjectObjects,
): { matches: MatchedGroup[]; notes: Note[] } {
  const all = inProject.objects.security_group;
  const own = all.filter(({ project_id }) => project_id === inProject.projectId);
  const directory = new Directory(inProject, own);
  const heldByName = groupBy(own, ({ name }) => name);
  const namesakes = groupBy(groups, nameOf);
  const foundById = groups.map(({ key }) => directory.withId(key));
  const claimed = new Set(foundById);
  const seen = new Set<StoredGroup>();
  const notes: Note[] = [];

  const existing = (planned: PlannedGroup, held: StoredGroup): MatchedGroup => {
    const match = { planned, id: held.id, name: held.name, held };
    if (!isEditable(inProject, held)) return { ...match, obstacle: 'a cluster manages it' };
    if (seen.size === seen.add(held).size) {
      return { ...match, obstacle: 'the file has it under two names' };
    }
    return match;
  };

  const matches = groups.map((planned, index): MatchedGroup => {
    const found = foundById[index];
    const { sourceId = '', place } = planned;
    const name = nameOf(planned);
    const apart = `${shortened(name, 180)} (${shortened(sourceId, 70)})`;
    // Two spreadsheets may both number their groups from 1.
    if (found && name !== planned.key && ![name, apart].includes(found.name)) {
      const message = `Group ${quoted(name)} has the id of ${quoted(found.name)}, so its rules go there.`;
      notes.push({ place, level: 'warning', message });
    }
    if (found) return existing(planned, found);
    const [held, ...others] = heldByName.get(name) ?? [];
    const fresh = { planned, id: crypto.randomUUID(), name };
    const isOnlyOne = namesakes.get(name)?.length === 1;
    if (!held && isOnlyOne) return fresh;
    if (!sourceId) {
      if (held && others.length === 0) return existing(planned, held);
      const isPlain = !held && name !== DEFAULT_GROUP_NAME;
      return isPlain ? fresh : { ...fresh, obstacle: 'several groups have that name; give its id' };
    }
    const isFree = held && !claimed.has(held) && !inProject.origins.get(held.id)?.source_id;
    if (isFree && isOnlyOne && others.length === 0) return existing(planned, held);

    const message = `Another group is also named ${quoted(name)}, so this one becomes ${quoted(apart)}.`;
    notes.push({ place, level: 'warning', message });
    return { ...fresh, name: apart };
  });
  return { matches, notes };
}

/** No other group may be called `default`, in any case. */
function nameOf({ name }: PlannedGroup): string {
  return name.toLowerCase() === DEFAULT_GROUP_NAME ? DEFAULT_GROUP_NAME : name;
}
