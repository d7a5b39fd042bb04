import type { SourceDocument } from '@/lib/formats/documents';
import { type DeclaredRule, refuseAt } from '@/lib/formats/policy-manifests/read';
import { NAMED_KIND_LIST, NAMED_KINDS } from '@/lib/formats/policy-manifests/schema';
import type { Write } from '@/lib/model/context';
import { describeRule, type Names, sentenceText } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { toRule } from '@/lib/policy/rule';
import { updateRule } from '@/lib/resources/rules/change';
import { RULE_COLUMNS } from '@/lib/resources/shares/shareable';
import { setTags } from '@/lib/resources/tags';

import { type RuleRow, type ProjectObjects, isClusterRule } from '../project-objects/load';
import { type NewRule, swapRules } from '../project-objects/write';
import { type Indexes, type Match, noteChange } from './match';
import { inManifest } from './objects';

/** Gives each declared group exactly its declared rules, and says by how many the project grew. */
export async function applyRules(
  write: Write,
  indexes: Indexes,
  inProject: ProjectObjects,
): Promise<number> {
  const heldByGroup = groupBy(inProject.rules, (rule) => rule.security_group_id);
  const names = namesIn(indexes, inProject);
  const ports = new Map(inProject.contents.ports);
  for (const { id, declared } of indexes.PortGroup.matches) ports.set(id, declared.ports);
  const add: NewRule[] = [];
  const remove: RuleRow[] = [];
  for (const match of indexes.SecurityGroup.matches) {
    const { source, rules } = match.declared;
    const note = (sign: string, rule: NewRule): void => {
      const meaning = toRule({ ...rule, id: '' }, ports.get(rule.port_group_id ?? ''));
      const until = rule.expires_at ? `, until ${rule.expires_at.toISOString()}` : '';
      noteChange(match, `${sign} ${sentenceText(describeRule(meaning, names))}${until}`);
    };
    const held = new Map(heldByGroup.get(match.id)?.map((rule) => [rule.fingerprint, rule]));
    for (const [fingerprint, rule] of resolveRules(match, source, rules, indexes)) {
      const same = held.get(fingerprint);
      held.delete(fingerprint);
      if (isClusterRule(inProject, rule))
        refuseAt(source, rule.path, 'is a rule that a cluster manages');
      if (!same) {
        add.push(rule);
        note('+', rule);
      } else if (await inManifest(source, () => relabel(write, same, rule))) {
        note('~', rule);
      }
    }
    for (const rule of held.values()) {
      remove.push(rule);
      note('-', rule);
    }
  }
  await swapRules(write, { remove, add });
  return add.length - remove.length;
}

/** By fingerprint. A rule whose time has passed counts as absent, so an old file still applies. */
function resolveRules(
  { id }: Match,
  source: SourceDocument,
  rules: readonly DeclaredRule[],
  indexes: Indexes,
): Map<string, NewRule & DeclaredRule> {
  const resolved = new Map<string, NewRule & DeclaredRule>();
  for (const declared of rules) {
    if (declared.expires_at && declared.expires_at.getTime() <= Date.now()) continue;
    const rule = { ...declared, security_group_id: id };
    for (const kind of NAMED_KIND_LIST) {
      const { field, object } = NAMED_KINDS[kind];
      const column = RULE_COLUMNS[object];
      rule[column] &&= indexes[kind].resolve(rule[column], source, [...rule.path, field]);
    }
    const fingerprint = fingerprintOf(rule);
    const earlier = resolved.get(fingerprint);
    if (earlier)
      refuseAt(source, rule.path, `repeats the rule on line ${source.lineOf(earlier.path)}`);
    resolved.set(fingerprint, rule);
  }
  return resolved;
}

/** Edits what does not alter a rule's meaning, in place. Tells whether there was anything. */
async function relabel(write: Write, held: RuleRow, wanted: NewRule): Promise<boolean> {
  const { description, tags, expires_at } = wanted;
  const target = { id: held.id };
  const hasOtherTags = tags.join() !== held.tags.toSorted().join();
  const hasOtherNotes =
    description !== held.description || expires_at?.getTime() !== held.expires_at?.getTime();
  if (hasOtherTags) await setTags(write, 'rule', target, { tags });
  if (hasOtherNotes) {
    await updateRule(write, target, { description, expires_at: expires_at?.toISOString() ?? null });
  }
  return hasOtherTags || hasOtherNotes;
}

function namesIn(indexes: Indexes, { objects }: ProjectObjects): Names {
  const declared = NAMED_KIND_LIST.flatMap((kind): Match[] => indexes[kind].matches).map(
    ({ id, declared }) => ({ id, name: declared.metadata.name }),
  );
  const all = [...Object.values(objects).flat(), ...declared];
  return new Map(all.map(({ id, name }) => [id, name || id.slice(0, 8)]));
}
