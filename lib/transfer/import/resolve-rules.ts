import type { Note, PlannedRule } from '@/lib/formats/import/plan';
import { SHAREABLE_KINDS, type ShareableKind } from '@/lib/model/schemas/shares';
import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { RULE_COLUMNS } from '@/lib/resources/shares/shareable';

import { Directory } from '../project-objects/directory';
import { type ProjectObjects, isClusterRule } from '../project-objects/load';
import type { MatchedGroup } from './match-groups';

/** Puts ids in place of the file's words. A rule that names something unknown is left out. */
export function resolveRules(
  planned: readonly PlannedRule[],
  matches: readonly MatchedGroup[],
  inProject: ProjectObjects,
): { rules: PlannedRule[]; notes: Note[] } {
  const byKey = new Map(matches.map((match) => [match.planned.key, match]));
  const byName = groupBy(matches, (match) => match.planned.name);
  const directories = new Map(
    SHAREABLE_KINDS.map((kind) => [kind, new Directory(inProject, inProject.objects[kind])]),
  );
  const candidates = (kind: ShareableKind, reference: string): readonly { id: string }[] => {
    const keyed = byKey.get(reference);
    const inFile = kind === 'security_group' && (keyed ? [keyed] : byName.get(reference));
    if (inFile && inFile.every(({ held, obstacle }) => held || !obstacle)) return inFile;
    return directories.get(kind)?.find(reference) ?? [];
  };

  const resolve = (rule: PlannedRule): PlannedRule | string => {
    const group = byKey.get(rule.security_group_id);
    if (!group) throw new RangeError('a planned rule has no group');
    if (group.obstacle) return `Group ${quoted(group.name)} is left alone: ${group.obstacle}.`;
    if (rule.expires_at && rule.expires_at.getTime() <= Date.now()) return 'It has expired.';

    const resolved = { ...rule, security_group_id: group.id };
    for (const kind of SHAREABLE_KINDS) {
      const reference = rule[RULE_COLUMNS[kind]];
      if (reference === null) continue;
      const [found, other] = candidates(kind, reference);
      const named = `${kind.replace('_', ' ')} ${quoted(reference)}`;
      if (!found) return `It names ${named}, which is neither in the file nor in this project.`;
      if (other) return `It names ${named}, and several have that name. Give its id.`;
      resolved[RULE_COLUMNS[kind]] = found.id;
    }
    return isClusterRule(inProject, resolved) ? 'A cluster manages the same rule.' : resolved;
  };

  const rules: PlannedRule[] = [];
  const notes: Note[] = [];
  for (const rule of planned) {
    const result = resolve(rule);
    if (typeof result !== 'string') rules.push(result);
    else notes.push({ place: rule.place, level: 'skipped', message: result });
  }
  return { rules, notes };
}
