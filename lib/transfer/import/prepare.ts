import { compareRules } from '@/lib/formats/import/compare';
import { type Folded, foldRules } from '@/lib/formats/import/fold';
import type { ImportPlan, Note } from '@/lib/formats/import/plan';
import { openProject } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { getQuotaDetails, UNLIMITED } from '@/lib/resources/common/quotas';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { type RuleRow, type ProjectObjects, loadProjectObjects } from '../project-objects/load';
import { type MatchedGroup, matchGroups } from './match-groups';
import { resolveRules } from './resolve-rules';
import { IMPORT_QUOTAS, type ImportOptions, type ImportSummary } from './schema';

export interface PreparedImport extends Folded {
  inProject: ProjectObjects;
  groups: MatchedGroup[];
  remove: RuleRow[];
  summary: ImportSummary;
}

/** Works out what a file would change. It locks the project, so that stays true until the commit. */
export async function prepareImport(
  write: Write,
  plan: ImportPlan,
  options: Pick<ImportOptions, 'fold' | 'replace'>,
): Promise<PreparedImport> {
  await openProject(write, {});
  const inProject = await loadProjectObjects(write);
  const { matches, notes } = matchGroups(plan.groups, inProject);
  const replaced = await chooseReplaced(write, matches, options.replace);
  const groups = matches.filter(({ obstacle }) => !obstacle);
  const ids = new Set(groups.map(({ id }) => id));
  const isRemoved = (rule: RuleRow): boolean => replaced.has(rule.security_group_id);

  const resolved = resolveRules(plan.rules, matches, inProject);
  const held = inProject.rules.filter((rule) => ids.has(rule.security_group_id));
  const compared = compareRules(resolved.rules, held, inProject.contents, isRemoved);
  const folded = foldRules(compared.missing, {
    mostRanges: write.limits.portGroupRanges,
    takenNames: inProject.objects.port_group.map(({ name }) => name),
    newId: () => crypto.randomUUID(),
  });
  const { rules, portGroups } = options.fold ? folded : { rules: compared.missing, portGroups: [] };
  const remove = compared.extra.filter(isRemoved);
  const unlisted = compared.extra.filter((rule) => !isRemoved(rule));

  const [creates, removes, stays] = [countIn(rules), countIn(remove), countIn(unlisted)];
  const senders = countIn(resolved.rules.filter(({ direction }) => direction === 'egress'));
  const groupNotes = groups.flatMap(({ id, name, held, planned: { place } }): Note[] => {
    const group = `Group ${quoted(name)}`;
    const messages = [
      stays(id) > 0 && `${group} keeps rules that the file lacks, and so admits more than it says.`,
      (!held || removes(id) > 0) &&
        senders(id) === 0 &&
        `${group} gets no egress rule, so it lets its members start no connection.`,
    ];
    return messages.flatMap((message) => (message ? { place, level: 'warning', message } : []));
  });

  const summary: ImportSummary = {
    format: plan.format,
    groups: groups.map(({ id, name, held }) => ({
      id,
      name,
      is_new: !held,
      create: creates(id),
      remove: removes(id),
      unlisted: stays(id),
    })),
    rules: {
      create: rules.length,
      remove: remove.length,
      unlisted: unlisted.length,
      present: compared.present,
    },
    fold: {
      before: compared.missing.length,
      after: folded.rules.length,
      port_groups: folded.portGroups.length,
    },
    shortfalls: await findShortfalls(write, {
      security_group: groups.filter(({ held }) => !held).length,
      security_group_rule: rules.length - remove.length,
      port_group: portGroups.length,
    }),
    report: toReport([plan.notes, notes, resolved.notes, compared.notes, groupNotes].flat()),
  };
  return { inProject, groups, rules, portGroups, remove, summary };
}

/**
 * The groups that are to hold the file's rules and no others. A default group that was never edited
 * or used is one: its rules are stock, and nobody's choice. Marks those that the file does not fit.
 */
async function chooseReplaced(
  { db }: Write,
  matches: readonly MatchedGroup[],
  replace: boolean,
): Promise<Set<string>> {
  const replaced = new Set<string>();
  for (const match of matches) {
    const { id, held, planned } = match;
    if (!held) continue;
    const isUnused = async (): Promise<boolean> =>
      !(await db.membership.findFirst({ where: { security_group_id: id } }));
    const isStock = held.name === DEFAULT_GROUP_NAME && held.revision_number === 1;
    if (replace || (isStock && (await isUnused()))) replaced.add(id);

    const isOtherKind = held.stateful !== (planned.stateful ?? held.stateful);
    if (isOtherKind && !(replaced.has(id) && (await isUnused()))) {
      match.obstacle ??= `it is ${held.stateful ? 'stateful' : 'stateless'}, and the file's is not`;
    }
  }
  return replaced;
}

async function findShortfalls(
  write: Write,
  growth: Record<(typeof IMPORT_QUOTAS)[number], number>,
): Promise<ImportSummary['shortfalls']> {
  const quota = await getQuotaDetails(write, write.actor.projectId);
  return IMPORT_QUOTAS.flatMap((resource) => {
    const { limit, used } = quota[resource];
    const needed = used + growth[resource];
    const isShort = limit !== UNLIMITED && needed > Math.max(limit, used);
    return isShort ? { resource, limit, needed } : [];
  });
}

function countIn(rules: readonly { security_group_id: string }[]): (groupId: string) => number {
  const byGroup = groupBy(rules, (rule) => rule.security_group_id);
  return (groupId) => byGroup.get(groupId)?.length ?? 0;
}

/** In the file's order. A row that makes several rules says each thing once. */
export function toReport(notes: Note[]): ImportSummary['report'] {
  const sorted = notes.sort((a, b) => a.place.order - b.place.order);
  const distinct = groupBy(sorted, ({ place, message }) => `${place.order} ${message}`);
  return [...distinct.values()].map(([{ place, ...note }]) => ({ place: place.label, ...note }));
}
