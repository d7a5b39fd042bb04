import { protocolLabel } from '../describe-rule';
import { type Above, fateOf } from '../operator/shares';
import { countPorts, type PortSet, portSet } from '../port-set';
import { portProtocol, SCTP, TCP, UDP } from '../protocol';
import { remembered, rememberedPair } from '../remembered';
import { type Rule, toFields } from '../rule';
import { amountsToInternet, sensitiveAmong } from '../sensitive';
import type { NamedService } from '../service-names';
import { intersectEdges, subtractEdges, uniteEdges } from '../sets/edges';
import {
  portsIn,
  protocolAt,
  servicesOf,
  servicesOnPorts,
  type ServiceSet,
} from '../sets/service-set';
import { deletingRule, portGroupNameFor } from './edits';
import { alwaysWith } from '../operator/shadowing';
import { aboveMembers } from './rules-above';
import type {
  FindingKind,
  Fix,
  OwnSecurityGroup,
  Inventory,
  ManagedRules,
  FindingDraft,
} from './types';

const LIST = new Intl.ListFormat('en');
const SERVICES_NAMED = 3;
const EDIT_RULE = 'To keep access, edit the rule to admit only your own addresses.';
const EDIT_SOURCES =
  'A cluster manages this rule. List your own addresses as the sources in its manifest or form.';

export const sensitiveServices: FindingKind = {
  name: 'sensitive_service',
  label: 'Open to the internet',
  find: (inventory) => [
    ...inventory.groups.flatMap((group) =>
      observe(group, inventory, EDIT_RULE, (services, rule) =>
        closing(placesOf(services), rule, group, inventory),
      ),
    ),
    ...inventory.managed.flatMap((group) => observe(group, inventory, EDIT_SOURCES, () => null)),
    ...exposedByPolicies(inventory),
  ],
};

/** The sensitive services that one rule opens to the internet, in any of the cases. */
export function exposedBy(rule: Rule, cases: readonly Above[]): readonly NamedService[] {
  if (
    rule.direction !== 'ingress' ||
    rule.remote.kind === 'group' ||
    sensitiveAmong(servicesOf(rule)).length === 0
  )
    return [];
  const exposed = cases
    .map((above) => fateOf(rule, above))
    .flatMap(({ hasEffect, shares }) => (hasEffect ? shares : []))
    .filter(
      ({ remote, within, addresses }) =>
        remote.kind !== 'group' && within?.remote.kind !== 'group' && amountsToInternet(addresses),
    );
  return sensitiveAmong(uniteEdges(exposed.map(({ services }) => services)));
}

/** No member can close what an operator allows, so this is told to operators. */
function exposedByPolicies({ operator, addresses }: Inventory): FindingDraft[] {
  if (!operator?.isExamined) return [];
  return operator.policies.flatMap((policy) => {
    const above = { operatorRules: alwaysWith(policy, operator.policies), addresses };
    return policy.rules.flatMap((rule): FindingDraft[] => {
      const services = rule.action === 'allow' ? exposedBy(rule, [above]) : [];
      if (services.length === 0) return [];
      const subject = { kind: 'operator_policy', id: policy.id, name: policy.name } as const;
      const detail = `No security group can close what an operator allows. ${EDIT_RULE}`;
      return [
        {
          severity: 'high',
          subject,
          title: titleOf(services),
          detail,
          ruleIds: [rule.id],
          fix: null,
        },
      ];
    });
  });
}

function titleOf(services: readonly NamedService[]): string {
  const named = services.slice(0, SERVICES_NAMED).map(({ name, port }) => `${port} (${name})`);
  if (services.length > named.length) named.push(`${services.length - named.length} more`);
  const list = LIST.format(named);
  return `${services.length > 1 ? `Ports ${list} are` : `Port ${list} is`} open to the internet`;
}

/** Their ports, in every protocol that has any. */
const placesOf = remembered((services: readonly NamedService[]): ServiceSet => {
  const ports = portSet(services.map(({ port }) => ({ min: port, max: port })));
  return uniteEdges([TCP, UDP, SCTP].map((protocol) => servicesOnPorts(ports, protocol)));
});

function observe(
  group: OwnSecurityGroup | ManagedRules,
  inventory: Inventory,
  advice: string,
  fixOf: (services: readonly NamedService[], rule: Rule) => Fix | null,
): FindingDraft[] {
  return group.rules.flatMap((rule) => {
    const services = exposedBy(rule, aboveMembers(group, inventory));
    if (services.length === 0) return [];
    return {
      severity: group.hasMembers ? 'high' : 'medium',
      subject: group,
      title: titleOf(services),
      detail: group.hasMembers ? advice : `The group has no members yet. ${advice}`,
      ruleIds: [rule.id],
      fix: fixOf(services, rule),
    };
  });
}

/** Takes the services out of the rule. Its port group is left alone, since other rules may name it. */
export function closing(
  closed: ServiceSet,
  rule: Rule,
  group: OwnSecurityGroup,
  { mostRanges }: Inventory,
): Fix {
  const { protocol } = rule;
  // No rule can say "every protocol, except these ports".
  if (protocol === null || !portProtocol(protocol)) return deletingRule(rule);
  const { ports, isOnePort } = narrowed(servicesOf(rule), closed);
  if (ports.length === 0 || ports.length > mostRanges || isDuplicate(ports, rule, group))
    return deletingRule(rule);
  const portGroupName = portGroupNameFor(group, `${protocolLabel(protocol).toLowerCase()}-public`);
  return {
    title: isOnePort ? 'Close the port' : 'Close these ports',
    edits: [{ type: 'set-ports', ruleIds: [rule.id], ports, portGroupName }],
  };
}

/** For the services of one protocol. Remembered, since all the rules on one port group have the same fix. */
const narrowed = rememberedPair((services: ServiceSet, closed: ServiceSet) => {
  const protocol = protocolAt(services[0] ?? 0);
  return {
    ports: portsIn(subtractEdges(services, closed), protocol),
    isOnePort: countPorts(portsIn(intersectEdges(services, closed), protocol)) <= 1,
  };
});

/** A rule that is narrowed to another's single range is refused. */
function isDuplicate(ports: PortSet, rule: Rule, group: OwnSecurityGroup): boolean {
  const selector = { kind: 'ports', ports, portGroupId: null } as const;
  return ports.length === 1 && fieldsIn(group).has(JSON.stringify(toFields({ ...rule, selector })));
}

const fieldsIn = remembered(
  ({ rules }: OwnSecurityGroup) => new Set(rules.map((rule) => JSON.stringify(toFields(rule)))),
);
