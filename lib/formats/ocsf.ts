import { formatAddress, formatPrefix, isHost } from '@/lib/policy/prefix';
import { protocolName } from '@/lib/policy/protocol';
import {
  type Conversation,
  describeService,
  serviceOf,
  type TrafficVerdict,
} from '@/lib/policy/traffic/conversation';

export interface Exported extends Conversation {
  port: { id: string; name: string; project_id: string };
  verdict: TrafficVerdict;
  rules: readonly { id: string }[];
  connections: number;
  first: number;
  last: number;
}

const NETWORK_ACTIVITY = { category_uid: 4, class_uid: 4001 };
const ACTIVITY = { open: 1, refuse: 5, traffic: 6 };
const OUTCOMES = {
  allowed: { action_id: 1, action: 'Allowed', disposition_id: 1, disposition: 'Allowed' },
  dropped: { action_id: 2, action: 'Denied', disposition_id: 6, disposition: 'Dropped' },
  would_drop: { action_id: 3, action: 'Observed', disposition_id: 17, disposition: 'Logged' },
};

/** An OCSF Network Activity event, with the profile for security controls. `logIds` are the logs that selected it. */
export function toOcsf(record: Exported, logIds: readonly string[]): object {
  const { port, verdict, direction, protocol, remote, shape, rules, connections, first, last } =
    record;
  const activity_id =
    verdict === 'dropped' ? ACTIVITY.refuse : connections > 0 ? ACTIVITY.open : ACTIVITY.traffic;
  const own = { interface_uid: port.id, interface_name: port.name };
  const peer = isHost(remote) ? { ip: formatAddress(remote) } : { name: formatPrefix(remote) };
  const [source, destination] = direction === 'ingress' ? [peer, own] : [own, peer];
  const service = shape === 'scan' ? undefined : serviceOf(record);
  return {
    ...NETWORK_ACTIVITY,
    activity_id,
    type_uid: NETWORK_ACTIVITY.class_uid * 100 + activity_id,
    severity_id: 1,
    time: last,
    start_time: first,
    end_time: last,
    count: connections,
    message: describeService(record),
    ...OUTCOMES[verdict],
    src_endpoint: source,
    dst_endpoint: { ...destination, ...(service && 'port' in service && { port: service.port }) },
    connection_info: {
      direction_id: direction === 'ingress' ? 1 : 2,
      protocol_ver_id: remote.family,
      ...(protocol !== null && { protocol_num: protocol, protocol_name: protocolName(protocol) }),
    },
    ...(rules[0] && { firewall_rule: { uid: rules[0].id } }),
    metadata: {
      version: '1.6.0',
      profiles: ['security_control'],
      product: { name: 'Portcullis', vendor_name: 'Portcullis' },
      tenant_uid: port.project_id,
    },
    unmapped: { verdict, shape, rule_ids: rules.map(({ id }) => id), log_ids: logIds },
  };
}
