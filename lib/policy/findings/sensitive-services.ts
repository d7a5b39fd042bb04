import { protocolLabel } from '../describe-rule';
import { type Filter, remoteAddresses } from '../filter';
import { countPorts, formatRanges, type PortSet, portSet, subtract } from '../port-set';
import { remoteKey } from '../remote-key';
import type { Rule } from '../rule';
import { amountsToInternet, sensitiveAmong } from '../sensitive';
import type { NamedService } from '../service-names';
import { portsIn, servicesOf } from '../sets/service-set';
import { deletingRule, portGroupNameFor } from './edits';
import type { FindingKind, Fix, HeldGroup, Inventory, ManagedRules, Observation } from './types';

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
        closing(
          portSet(services.map(({ port }) => ({ min: port, max: port }))),
          rule,
          group,
          inventory,
        ),
      ),
    ),
    ...inventory.managed.flatMap((group) => observe(group, inventory, EDIT_SOURCES, () => null)),
  ],
};

/** The sensitive services that one rule opens to the internet. */
export function exposedBy(rule: Rule, addresses: Filter['addresses']): NamedService[] {
  if (rule.direction !== 'ingress' || rule.remote.kind === 'group') return [];
  const services = sensitiveAmong(servicesOf(rule));
  if (services.length === 0) return [];
  const sources = remoteAddresses(rule.remote, rule.family, addresses);
  return amountsToInternet(sources) ? services : [];
}

function observe(
  group: HeldGroup | ManagedRules,
  { addresses }: Inventory,
  advice: string,
  fixOf: (services: readonly NamedService[], rule: Rule) => Fix | null,
): Observation[] {
  return group.rules.flatMap((rule) => {
    const services = exposedBy(rule, addresses);
    if (services.length === 0) return [];
    const named = services.slice(0, SERVICES_NAMED).map(({ name, port }) => `${port} (${name})`);
    if (services.length > named.length) named.push(`${services.length - named.length} more`);
    const list = new Intl.ListFormat('en').format(named);
    return {
      severity: group.hasMembers ? 'high' : 'medium',
      subject: group,
      title: `${services.length > 1 ? `Ports ${list} are` : `Port ${list} is`} open to the internet`,
      detail: group.hasMembers ? advice : `The group has no members yet. ${advice}`,
      ruleIds: [rule.id],
      fix: fixOf(services, rule),
    };
  });
}

/** Takes the ports out of the rule. Its port group is left alone, since other rules may name it. */
export function closing(
  closed: PortSet,
  rule: Rule,
  group: HeldGroup,
  { mostRanges }: Inventory,
): Fix {
  // No rule can say "every protocol, except these ports".
  if (rule.protocol === null) return deletingRule(rule);
  const ports = subtract(portsIn(servicesOf(rule), rule.protocol), closed);
  if (ports.length === 0 || ports.length > mostRanges || hasRuleFor(ports, rule, group)) {
    return deletingRule(rule);
  }
  const ending = `${protocolLabel(rule.protocol).toLowerCase()}-public`;
  const portGroupName = portGroupNameFor(group, ending);
  return {
    title: countPorts(closed) > 1 ? 'Close these ports' : 'Close the port',
    edits: [{ type: 'set-ports', ruleIds: [rule.id], ports, portGroupName }],
  };
}

/** Whether narrowing the rule would make it a duplicate, which is refused. */
function hasRuleFor(ports: PortSet, rule: Rule, group: HeldGroup): boolean {
  return group.rules.some(
    ({ direction, family, protocol, remote, selector }) =>
      direction === rule.direction &&
      family === rule.family &&
      protocol === rule.protocol &&
      remoteKey(remote) === remoteKey(rule.remote) &&
      selector.kind === 'ports' &&
      selector.portGroupId === null &&
      formatRanges(selector.ports) === formatRanges(ports),
  );
}
