import { operatorRuleText } from '@/lib/activity/policy-changes';
import type { Actor } from '@/lib/auth/permissions';
import { type Note, WHOLE_FILE } from '@/lib/formats/import/plan';
import { type PolicyPlan, SELF } from '@/lib/formats/import/policy-sheet';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { SHAREABLE_KINDS, type ShareableKind } from '@/lib/model/schemas/shares';
import { quoted } from '@/lib/policy/parsed';
import { listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import { openOperatorPolicies } from '@/lib/resources/operator-policies/write';
import { RULE_COLUMNS } from '@/lib/resources/shares/shareable';
import type { Store } from '@/lib/write/types';

import { findObject, findScope, qualifiedNames } from '../operator-policies/named';
import { savePolicy, toWantedRule } from '../operator-policies/save';
import type { PolicyImportOptions, PolicyImportSummary } from './policy-schema';
import { toReport } from './prepare';

type Rule = PolicyPlan['rules'][number];

/** Imports in one transaction; or, for a dry run, makes the same transaction and rolls it back. */
export async function runPolicyImport(
  store: Store,
  actor: Actor,
  plan: PolicyPlan,
  options: PolicyImportOptions,
): Promise<PolicyImportSummary> {
  const { dry_run: isPreview, token } = options;
  if (!isPreview) {
    const review = token === undefined ? undefined : { token, confirmed: true };
    const breaches: string[] = [];
    const onBreaches = (messages: string[]): void => void breaches.push(...messages);
    const done = await store.write(actor, (write) => importPolicy(write, plan, options), {
      review,
      onBreaches,
    });
    return { ...done, report: [...done.report, ...toReport(breaches.map(warning))] };
  }
  const attempts: PolicyImportSummary[] = [];
  const { impact } = await store.preview(actor, async (write) =>
    attempts.push(await importPolicy(write, plan, options)),
  );
  const summary = attempts.at(-1) as PolicyImportSummary;
  if (summary.result === 'refused') return summary;
  return { ...summary, id: summary.result === 'created' ? null : summary.id, impact };
}

async function importPolicy(
  write: Write,
  plan: PolicyPlan,
  options: PolicyImportOptions,
): Promise<PolicyImportSummary> {
  await openOperatorPolicies(write);
  const { name, priority, project, group = null } = options;
  const project_id = await findScope(write, project);
  if (project_id === undefined) {
    throw fieldError('InvalidInput', 'project', `There is no project ${quoted(project)}.`);
  }
  const resolved = await resolveRules(write, plan.rules, project_id, group);
  const rules = resolved.rules.map((rule): Rule =>
    options.allow_as_pass && rule.action === 'allow' ? { ...rule, action: 'pass' } : rule,
  );
  const names = await qualifiedNames(write, rules);
  const shown = {
    rules: rules.map((rule) => ({
      place: rule.place.label,
      action: rule.action,
      text: operatorRuleText(toWantedRule(rule), names),
    })),
    report: toReport([...cautionsOf(rules).map(warning), ...plan.notes, ...resolved.notes]),
  };

  // Without a row that denies or passes, the rows below it would decide what it kept from them.
  const fault = shown.report.find(({ level }) => level === 'skipped');
  if (fault && options.dry_run) return { ...shown, id: null, result: 'refused', details: [] };
  if (fault) {
    const message = `Nothing was imported, since a policy needs all its rows. ${fault.place}: ${fault.message}`;
    throw fieldError('InvalidInput', 'file', message);
  }
  const before = (await listOperatorPolicies(write)).find((policy) => policy.name === name);
  const { policy, result, details } = await savePolicy(write, before, {
    name,
    description: before?.description ?? '',
    priority,
    project_id,
    security_group: group,
    rules: rules.map(toWantedRule),
  });
  if (result === 'configured' && !options.replace) {
    const message = `An operator policy named ${quoted(name)} exists, and differs. Choose another name, or to replace it.`;
    throw fieldError('Conflict', 'name', message);
  }
  return { ...shown, id: policy.id, result, details: before ? details : [] };
}

/** Puts ids in place of the file's words. A bare name may be of the operator's project, or of the one that is bound. */
async function resolveRules(
  write: Write,
  planned: readonly Rule[],
  projectId: string | null,
  group: string | null,
): Promise<{ rules: Rule[]; notes: Note[] }> {
  const look = async (kind: ShareableKind, reference: string): Promise<{ id: string } | string> => {
    const isSelf = reference === SELF;
    if (isSelf && !(projectId && group)) {
      return 'It names "self", which needs a policy for one group of one project.';
    }
    const name = isSelf ? (group ?? '') : reference;
    const readings = [isSelf ? [] : name, projectId ? `${projectId}/${name}` : []].flat();
    const found = new Set<string | null | undefined>();
    for (const reading of readings) found.add(await findObject(write, kind, reading));
    found.delete(undefined);
    const [id] = found;
    if (id && found.size === 1) return { id };
    const named = `It names ${kind.replace('_', ' ')} ${quoted(name)}`;
    const cause = found.size === 0 ? 'which is not found' : 'and several have that name';
    return `${named}, ${cause}. Write project/name, or its id.`;
  };
  const known = new Map<string, { id: string } | string>();
  const resolve = async (rule: Rule): Promise<Rule | string> => {
    const resolved = { ...rule };
    for (const kind of SHAREABLE_KINDS) {
      const reference = rule[RULE_COLUMNS[kind]];
      if (reference === null) continue;
      const found = known.get(`${kind} ${reference}`) ?? (await look(kind, reference));
      known.set(`${kind} ${reference}`, found);
      if (typeof found === 'string') return found;
      resolved[RULE_COLUMNS[kind]] = found.id;
    }
    return resolved;
  };

  const rules: Rule[] = [];
  const notes: Note[] = [];
  for (const rule of planned) {
    const { place, expires_at } = rule;
    if (expires_at && expires_at.getTime() <= Date.now()) {
      notes.push({ place, level: 'warning', message: 'It has expired, and is left out.' });
      continue;
    }
    const result = await resolve(rule);
    if (typeof result === 'string') notes.push({ place, level: 'skipped', message: result });
    else rules.push(result);
  }
  return { rules, notes };
}

/** Where a policy does something else than the firewall that the sheet came from. */
function cautionsOf(rules: readonly Rule[]): string[] {
  const denials = rules.filter(({ action }) => action === 'deny');
  const isOneSided = denials.some(
    ({ remote_ip_prefix, direction }) =>
      remote_ip_prefix === '0.0.0.0/0' &&
      !denials.some((other) => other.direction === direction && other.remote_ip_prefix === '::/0'),
  );
  return [
    rules.some(({ action }) => action === 'allow') &&
      "An operator's allow is final: it admits that traffic whatever the security groups say, and no member can close it. " +
        'To leave it to the groups, import the allow rows as pass.',
    isOneSided &&
      'A row denies 0.0.0.0/0, which leaves IPv6 alone. For both families, write "any".',
  ].filter((caution) => caution !== false);
}

function warning(message: string): Note {
  return { place: WHOLE_FILE, level: 'warning', message };
}
