import { type PortRange, portSet } from '@/lib/policy/port-set';
import type { RuleFields } from '@/lib/policy/rule';

import { familyOfAddress } from './rule-words';

/** What port groups and address groups hold, by their ids. */
export interface Contents {
  ports: ReadonlyMap<string, readonly PortRange[]>;
  addresses: ReadonlyMap<string, readonly string[]>;
}

/** The same rule once for each prefix of its address group, if it names one. */
export function withPlainRemotes<Rule extends RuleFields>(rule: Rule, contents: Contents): Rule[] {
  if (rule.remote_address_group_id === null) return [rule];
  return (contents.addresses.get(rule.remote_address_group_id) ?? [])
    .filter((prefix) => familyOfAddress(prefix) === rule.ethertype)
    .map((prefix) => ({ ...rule, remote_address_group_id: null, remote_ip_prefix: prefix }));
}

/** The same rule once for each range of its port group, if it names one. */
export function withPlainPorts<Rule extends RuleFields>(rule: Rule, contents: Contents): Rule[] {
  if (rule.port_group_id === null) return [rule];
  return portSet(contents.ports.get(rule.port_group_id) ?? []).map(({ min, max }) => ({
    ...rule,
    port_group_id: null,
    port_range_min: min,
    port_range_max: max,
  }));
}
