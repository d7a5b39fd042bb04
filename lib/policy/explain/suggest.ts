import { describeRule, type Sentence } from '../describe-rule';
import type { PortRange } from '../port-set';
import { formatPrefix, hostPrefix } from '../prefix';
import { protocolName } from '../protocol';
import { type RuleFields, toRule } from '../rule';
import { type Packet, portOf } from './packet';

/** The narrowest rule that admits the packet, or that admits it on each of `ports`. */
export function ruleFor({ direction, remote, service }: Packet, ports?: PortRange): RuleFields {
  const port = portOf(service) ?? null;
  const [min, max] = 'type' in service ? [service.type, service.code] : [port, port];
  return {
    direction,
    ethertype: `IPv${remote.family}`,
    protocol: protocolName(service.protocol),
    port_range_min: ports?.min ?? min,
    port_range_max: ports?.max ?? max,
    port_group_id: null,
    remote_ip_prefix: formatPrefix(hostPrefix(remote)),
    remote_group_id: null,
    remote_address_group_id: null,
  };
}

export function describeSuggestion(fields: RuleFields): Sentence {
  return describeRule(toRule({ ...fields, id: '', security_group_id: '' }), new Map());
}
