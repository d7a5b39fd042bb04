import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import { nounOf } from '@/lib/model/kinds';
import { listBriefly } from '@/lib/model/validate';
import { describeRule, type Names, sentenceText } from '@/lib/policy/describe-rule';
import { type StoredRule, toRule } from '@/lib/policy/rule';

import { describeField } from './differences';
import { policyRulesIn, rulesIn } from './names';
import { describePolicyChange } from './policy-changes';
import { asQuarantine, QUARANTINE_KIND } from './quarantine';
import type { Description, FieldChange } from './schema';

export interface Logged {
  kind: string;
  id: string;
  before?: Snapshot;
  after?: Snapshot;
}

type Action = Description['action'];

const VERBS = { created: 'Created', changed: 'Changed', deleted: 'Deleted', expired: 'Deleted' };
const RULE_VERBS = {
  created: 'Added a rule to',
  changed: 'Changed a rule of',
  deleted: 'Removed a rule from',
  expired: 'Removed an expired rule from',
};

/** What is worth saying of an object that comes or goes, beside its name. */
const CONTENTS = [
  'ports',
  'addresses',
  'cidr',
  'fixed_ips',
  'security_groups',
  'expires_at',
  'description',
];
const RULE_LABELS = ['expires_at', 'description', 'tags'];

/** A policy may have 2,000 rules. The entry's objects hold them all. */
const POLICY_FIELDS_SHOWN = 100;

const ON_TIME_SECONDS = 5;
const UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** Puts a change into words. `expiredAt` is when the expiry timer made it, if it did. */
export function describeChange(change: Logged, names: Names, expiredAt?: Date): Description {
  const quarantine = asQuarantine(change);
  if (quarantine) return describeQuarantine(quarantine, titleOf(change, names), names);
  const { before, after } = change;
  const action = expiredAt ? 'expired' : !before ? 'created' : after ? 'changed' : 'deleted';
  return {
    action,
    text: headline(change, action, names),
    fields: fieldsOf(change, names).filter((field) => field.before ?? field.after),
    note: expiredAt ? overrunNote(expiredAt, firstExpiry(before)) : null,
  };
}

function describeQuarantine(change: Logged, title: string, names: Names): Description {
  const [before, after] = [change.before, change.after].map(
    (state) => (state?.quarantine ?? undefined) as Snapshot | undefined,
  );
  const verb = !before
    ? 'Quarantined'
    : after
      ? 'Changed the quarantine of'
      : 'Lifted the quarantine of';
  const fields = [
    describeField('reason', { before, after }, names),
    { ...describeField('allow', { before, after }, names), field: 'still reachable from' },
  ];
  return {
    action: 'changed',
    text: `${verb} ${title}`,
    fields: fields.filter((field) => field.before ?? field.after),
    note: null,
  };
}

/** Of a rule, or of a policy's rules. */
function firstExpiry(object: Snapshot | undefined): string {
  const times = policyRulesIn(object).flatMap(({ expires_at }) => expires_at ?? []);
  return times.sort()[0] ?? String(object?.expires_at);
}

/** As in "port group web", or "rule “Allow TCP 22 from 10.0.0.0/8”". */
export function titleOf({ kind, id, before, after }: Logged, names: Names): string {
  const object = after ?? before ?? {};
  if (kind === 'rule') return `rule “${ruleText(object, names)}”`;
  if (kind === 'share') return `share of ${sharedText(object, names)}`;
  const name = String(object.name ?? '').trim() || (object.cidr ?? names.get(id) ?? id.slice(0, 8));
  if (kind === QUARANTINE_KIND) return `quarantine of interface ${name}`;
  return `${nounOf(kind)} ${kind === 'quota' ? 'of project ' : ''}${name}`;
}

function headline(change: Logged, action: Action, names: Names): string {
  const object = change.after ?? change.before ?? {};
  const named = (field: string): string => nameIn(object, field, names);
  if (change.kind === 'rule') {
    return `${RULE_VERBS[action]} security group ${named('security_group_id')}`;
  }
  if (change.kind === 'share' && action !== 'changed') {
    return `${change.after ? 'Shared' : 'Stopped sharing'} ${sharedText(object, names)}`;
  }
  if (change.kind === 'adoption') {
    const verb = !change.before ? 'Adopted' : change.after ? 'Accepted the changes to' : 'Released';
    const place = object.host
      ? `bridge ${object.switch} on ${object.host}`
      : `switch ${object.switch}`;
    return `${verb} port ${object.name} of ${place}`;
  }
  if (change.kind === 'withdrawal') {
    return object.is_withdrawn
      ? `Took the addresses of adopted port ${object.name} out of its groups`
      : `Put the addresses of adopted port ${object.name} back in its groups`;
  }
  if (change.kind === 'operator_policy' && change.before && change.after) {
    const title = titleOf(change, names);
    if (action === 'expired') return `${RULE_VERBS.expired} ${title}`;
    const edited = changedFields(change.before, change.after).join();
    if (edited === 'priority' || edited === 'rules') return `Changed the ${edited} of ${title}`;
  }
  if (change.kind === 'chassis') return `Retired ${titleOf(change, names)}`;
  if (change.kind === 'guardrail') {
    return `${VERBS[action]} ${titleOf(change, names)}: ${object.text}`;
  }
  if (change.kind === 'role_assignment') {
    const role = `role ${object.role} in project ${named('project_id')}`;
    return change.after
      ? `Gave ${named('user_id')} ${role}`
      : `Took ${role} from ${named('user_id')}`;
  }
  return `${VERBS[action]} ${titleOf(change, names)}`;
}

function fieldsOf(change: Logged, names: Names): FieldChange[] {
  const { kind, before, after } = change;
  if (kind === 'operator_policy') {
    const fields = describePolicyChange(change, names);
    if (fields.length <= POLICY_FIELDS_SHOWN) return fields;
    const rest = `${fields.length - POLICY_FIELDS_SHOWN} more`;
    return [...fields.slice(0, POLICY_FIELDS_SHOWN), { field: 'and', before: rest, after: rest }];
  }
  const shown = before && after ? changedFields(before, after) : CONTENTS;
  const describe = (field: string): FieldChange => describeField(field, change, names);
  if (kind === 'rule') {
    const [was, is] = [before, after].map((rule) => (rule ? ruleText(rule, names) : null));
    return [
      { field: 'rule', before: was ?? null, after: is ?? null },
      ...shown.filter((field) => RULE_LABELS.includes(field)).map(describe),
    ];
  }
  const rules = (group?: Snapshot): string | null =>
    listBriefly(rulesIn(group).map((rule) => ruleText(rule, names))) || null;
  return [...shown.map(describe), { field: 'rules', before: rules(before), after: rules(after) }];
}

function ruleText(rule: Snapshot, names: Names): string {
  const sentence = describeRule(toRule(rule as unknown as StoredRule), names);
  // A port group's entries have a history of their own.
  return sentenceText(sentence.filter(({ kind }) => !rule.port_group_id || kind !== 'ports'));
}

function sharedText(share: Snapshot, names: Names): string {
  const target = nameIn(share, 'target_tenant', names);
  const whom = share.target_tenant === '*' ? 'every project' : `project ${target}`;
  return `${nounOf(String(share.object_type))} ${nameIn(share, 'object_id', names)} with ${whom}`;
}

function nameIn(object: Snapshot, field: string, names: Names): string {
  const id = String(object[field]);
  return names.get(id) ?? id.slice(0, 8);
}

function overrunNote(removedAt: Date, expiresAt: string): string | null {
  const seconds = (removedAt.getTime() - Date.parse(expiresAt)) / 1000;
  if (seconds <= ON_TIME_SECONDS) return null;
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds >= 2 * each) ?? ['', 1];
  return `Removed ${Math.round(seconds / size)} ${unit}s late. It stayed in force until then.`;
}
