import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { mergeRules } from '@/lib/compile/merge-rules';
import { type Acl, compileRule } from '@/lib/compile/ovn/acl';
import { authorize, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import type { PolicyRule } from '@/lib/model/load-rules';
import {
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import type { CaptionedCoverage, MapInput } from '@/lib/policy/coverage/captions';
import { idleReason } from '@/lib/policy/coverage/sources';
import { describeRule, portCountOf, type Sentence, sentenceText } from '@/lib/policy/describe-rule';
import { describeOverriding, type Overriding } from '@/lib/policy/operator/describe-fate';
import type { PolicyTarget } from '@/lib/policy/operator/policy';
import { fateOf } from '@/lib/policy/operator/shares';
import { parsePorts } from '@/lib/policy/parse-ports';
import { ALL_PORTS, portSet } from '@/lib/policy/port-set';
import type { Family } from '@/lib/policy/prefix';
import { portProtocol } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import type { Direction, Rule } from '@/lib/policy/rule';
import { meets } from '@/lib/policy/sets/edges';
import { servicesOnPorts } from '@/lib/policy/sets/service-set';

import { mapInputOf, viewMap } from './coverage';
import { type Departures, loadDepartures, targetOfGroup } from './group-policies';
import { flowsOfRule, type RuleFlows } from './rule-flows';

const LONGEST_MATCH = 2000;

export interface RuleRow {
  id: string;
  revision: number;
  direction: Direction;
  family: Family;
  sentence: Sentence;
  description: string;
  tags: readonly string[];
  expiresAt: Date | null;
  managedBy: string | null;
  portCount: number | undefined;
  /** Why it matches nothing, if it does not. */
  idle: ReturnType<typeof idleReason>;
  overriding: Overriding | undefined;
}

export interface GroupRules extends Record<Direction, CaptionedCoverage> {
  rules: TablePage<RuleRow>;
  departures: Departures;
}

export interface AclRow {
  flows: RuleFlows;
  id: string;
  sentence: Sentence;
  acl: Acl | undefined;
  /** How many other rules have the same ACL. */
  sharedWith: number;
}

interface PageInput {
  policy: Policy;
  params: SearchParams;
}

interface RulesInput extends PageInput {
  target: PolicyTarget;
  departures: Departures;
}

export async function viewGroupRules(
  read: Read,
  groupId: string,
  params: SearchParams,
): Promise<Deferred<GroupRules>> {
  const policy = await policyOf(read, groupId);
  const target = await targetOfGroup(read, groupId);
  const departures = await loadDepartures(read, policy, target);
  return defer(groupRules, { policy, target, departures, params }, sizeOf(policy));
}

export const groupRules: Analysis<RulesInput, GroupRules> = {
  name: 'groupRules',
  run: rulesAndMaps,
};

async function rulesAndMaps({
  policy,
  target,
  departures,
  params,
}: RulesInput): Promise<GroupRules> {
  const input = mapInputOf(policy, { target, portSecurity: true });
  const above = { ...input.filter, concealed: policy.concealed };
  const rules = await pageOf(policy, params, (rule) => ({
    id: rule.id,
    revision: rule.revision,
    direction: rule.direction,
    family: rule.family,
    sentence: describeRule(rule, policy.names),
    description: rule.description,
    tags: rule.tags,
    expiresAt: rule.expiresAt,
    managedBy: rule.managedBy,
    portCount: portCountOf(rule),
    idle: idleReason(rule, policy.addresses),
    overriding: describeOverriding(new Map([[rule, fateOf(rule, above)]]), above, policy.names),
  }));
  return {
    ingress: viewMap(input, 'ingress', params),
    egress: viewMap(input, 'egress', params),
    rules,
    departures,
  };
}

export async function viewGroupAcls(
  read: Read,
  groupId: string,
  params: SearchParams,
): Promise<Deferred<TablePage<AclRow>>> {
  const policy = await policyOf(read, groupId);
  return defer(groupAcls, { policy, params }, sizeOf(policy));
}

export const groupAcls: Analysis<PageInput, TablePage<AclRow>> = { name: 'groupAcls', run: aclsOf };

function aclsOf({ policy, params }: PageInput): Promise<TablePage<AclRow>> {
  const compiled = remembered((merged: Rule) =>
    compileRule(merged, !policy.statelessGroups.has(merged.groupId)),
  );
  const mergedOf = new Map(
    mergeRules(policy.rules).flatMap((merged) => merged.parts.map(({ id }) => [id, merged])),
  );
  return pageOf(policy, params, (rule) => {
    const merged = mergedOf.get(rule.id);
    const acl = merged && compiled(merged);
    const sharedWith = merged ? merged.parts.length - 1 : 0;
    return {
      id: rule.id,
      sentence: describeRule(rule, policy.names),
      flows: flowsOfRule(policy, rule),
      acl: acl && { ...acl, match: shortened(acl.match) },
      sharedWith,
    };
  });
}

/** Every rule of a page may repeat the match of thousands. */
function shortened(match: string): string {
  return match.length > LONGEST_MATCH ? `${match.slice(0, LONGEST_MATCH)}…` : match;
}

export async function groupMapInput(read: Read, groupId: string): Promise<MapInput> {
  const policy = await policyOf(read, groupId);
  return mapInputOf(policy, { target: await targetOfGroup(read, groupId), portSecurity: true });
}

function policyOf(read: Read, id: string): Promise<Policy> {
  authorize(read, 'policy:read');
  return loadPolicy(read, { security_group: { id, ...visibleTo(read.actor) } });
}

function pageOf<Row>(
  policy: Policy,
  params: SearchParams,
  toRow: (rule: PolicyRule) => Row,
): Promise<TablePage<Row>> {
  const query = parseTableQuery(params, ['created']);
  const rules = query.q === '' ? policy.rules : policy.rules.filter(matcher(policy, query.q));
  return loadTablePage(query, rules.length, ({ skip, take }) =>
    rules.slice(skip, skip + take).map(toRow),
  );
}

/** A port finds the rules that admit it, also inside a range. Any text finds those that show it. */
function matcher({ names }: Policy, q: string): (rule: PolicyRule) => boolean {
  const parsed = parsePorts(q);
  const wanted = portSet(parsed.ok && !parsed.value.all ? parsed.value.ranges : []);
  return (rule) => {
    const { protocol, selector } = rule;
    const hasPorts = protocol === null || portProtocol(protocol) !== undefined;
    const ports = selector.kind === 'ports' ? selector.ports : ALL_PORTS;
    if (hasPorts && meets(servicesOnPorts(ports, 0), servicesOnPorts(wanted, 0))) return true;
    const sentence = sentenceText(describeRule(rule, names));
    const shown = [rule.direction, sentence, rule.description, ...rule.tags];
    return shown.join(' ').toLowerCase().includes(q.toLowerCase());
  };
}
