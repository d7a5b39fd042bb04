import { type AclRule, type PortPolicy, remotesOf } from '@/lib/formats/port-security';
import { portsOf, protocolOf } from '@/lib/formats/port-security/rule';
import { storedPrefix } from '@/lib/policy/prefix';
import type { Direction, Rule, Selector } from '@/lib/policy/rule';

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
        remote: prefix.length === 0 ? { kind: 'anywhere' } : { kind: 'prefix', prefix },
      };
    }),
  );
}

function selectorOf(rule: AclRule): Selector {
  const { icmpType: type, icmpCode: code = null } = rule;
  if (type !== undefined) return { kind: 'icmp', type, code };
  const ports = portsOf(rule);
  return ports ? { kind: 'ports', ports, portGroupId: null } : { kind: 'all' };
}
