import type { AddressList, Shared } from '@/lib/formats/operator-protocol';
import { type AclRule, type PortPolicy, remotesOf } from '@/lib/formats/port-security';
import { portsOf, protocolOf } from '@/lib/formats/port-security/rule';
import type { Filter } from '@/lib/policy/filter';
import { portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { Direction, OperatorRule, Remote, Rule, Selector } from '@/lib/policy/rule';

/** The way back: all that a policy admits as the engine's rules, one for each remote prefix. */
export function rulesOf(policy: PortPolicy, direction: Direction): Rule[] {
  const isIngress = direction === 'ingress';
  const fate = isIngress ? policy.defaultIngress : policy.defaultEgress;
  const admitting: AclRule[] = [
    ...policy.acl[direction],
    ...(isIngress && policy.allowIcmp ? [{ proto: 'icmp' }] : []),
    ...(fate === 'allow' ? [{ proto: 'any' }] : []),
  ];
  return admitting.flatMap((rule, index) =>
    remotesOf(rule).map((text): Rule => {
      const prefix = storedPrefix(text);
      return {
        id: `${index} ${text}`,
        groupId: String(index),
        direction,
        family: prefix.family,
        protocol: protocolOf(rule, prefix.family),
        selector: selectorOf(rule),
        remote: remoteOf(text),
      };
    }),
  );
}

const parsed = remembered((entries: AddressList['prefixes']) => entries.map(storedPrefix));

/** The same for the operator rules above it. Each list is an address group, known by its name. */
export function operatorFilterOf(
  { ruleSets, lists }: Shared,
  name: string,
): Required<Pick<Filter, 'operatorRules' | 'addresses'>> {
  const ruleSet = ruleSets.find((each) => each.name === name);
  if (!ruleSet) throw new RangeError('the operator rules were not given');
  const operatorRules = ruleSet.rules.map(({ selector, remote, ...rule }, index): OperatorRule => ({
    ...rule,
    id: `${name} ${index}`,
    groupId: name,
    selector:
      selector.kind === 'ports'
        ? { kind: 'ports', ports: portSet(selector.ports), portGroupId: null }
        : selector,
    remote: 'list' in remote ? { kind: 'address-group', id: remote.list } : remoteOf(remote.prefix),
  }));
  return {
    operatorRules,
    addresses: new Map(lists.map((list) => [list.name, parsed(list.prefixes)])),
  };
}

function remoteOf(text: string): Remote {
  const prefix = storedPrefix(text);
  return prefix.length === 0 ? { kind: 'anywhere' } : { kind: 'prefix', prefix };
}

function selectorOf(rule: AclRule): Selector {
  const { icmpType: type, icmpCode: code = null } = rule;
  if (type !== undefined) return { kind: 'icmp', type, code };
  const ports = portsOf(rule);
  return ports ? { kind: 'ports', ports, portGroupId: null } : { kind: 'all' };
}
