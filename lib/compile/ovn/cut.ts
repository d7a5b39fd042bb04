import { countPorts, LAST_PORT } from '@/lib/policy/port-set';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { type PortProtocol, portProtocol } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import { type Closing, type ReplyPackets, replyPackets } from '@/lib/policy/reply-packets';
import { prefixesOf } from '@/lib/policy/sets/address-set';
import { intervalsOf } from '@/lib/policy/sets/edges';
import type { TrafficSet } from '@/lib/policy/sets/traffic-set';

import { type Acl, portExpression, PRIORITY } from './acl';
import { CUT_KEY, encodeCut } from './cut-label';
import { cutName, derivedUuid, numberedUuid } from './names';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

/**
 * OVN lets replies past every ACL until the initiator sends again. A cut takes the replies of closed
 * connections out of conntrack and drops them, until conntrack has forgotten those connections.
 */
export interface Cut {
  /** In milliseconds since 1970. */
  until: number;
  /** Undefined for one too large to write, which only records that replies may still pass. */
  closing: Closing | undefined;
}

/** OVS takes some 4,000 conjunctions on one flow, and the matches of a cut share their ports' flows. */
const MAX_MATCHES = 2000;
/** Addresses, port ranges and protocols: each costs a chassis a few flows. */
const MAX_VALUES = 20_000;

/** If not, there is no need to look closer. */
export function fitsInCut(traffic: TrafficSet): boolean {
  return traffic.length <= 2 * MAX_VALUES;
}

/** A match for each shape of reply, apart from the ports. Undefined if they would cost too much. */
export const replyMatches = remembered((closing: Closing): string[] | undefined => {
  if (closing.closed.length + closing.opposite.length > 2 * MAX_VALUES) return undefined;
  const all = replyPackets(closing);
  if (all.length > MAX_MATCHES) return undefined;
  const end = closing.direction === 'ingress' ? 'dst' : 'src';
  const matches: string[] = [];
  let values = 0;
  for (const packets of all) {
    const prefixes: string[] = [];
    values += countValues(packets);
    for (const interval of intervalsOf(packets.addresses)) {
      prefixes.push(...prefixesOf(interval).map(formatHostOrPrefix));
      if (values + prefixes.length > MAX_VALUES) return undefined;
    }
    values += prefixes.length;
    const ip = `ip${packets.family}`;
    const isAnywhere = prefixes[0]?.endsWith('/0');
    const remote = isAnywhere ? ip : `${ip} && ${ip}.${end} == {${prefixes.join(', ')}}`;
    matches.push([remote, ...shapeTerms(packets)].join(' && '));
  }
  return matches;
});

/** The ports of a cut of egress must share a switch, since it knows them by their MACs too. */
export function compileCut(
  uuid: string,
  cut: Cut,
  ports: Iterable<string>,
  macsOf: (port: string) => string[],
): Fragment {
  const name = cutName(uuid);
  const isEgress = cut.closing?.direction === 'egress';
  // A packet from the same chassis keeps its sender's conntrack state, so it must go before that is set.
  const places: [Acl['direction'], string][] = isEgress
    ? [
        ['to-lport', `outport == @${name} && !eth.mcast`],
        ['from-lport', `eth.dst == $${name}_macs`],
      ]
    : [['from-lport', `inport == @${name} && !eth.mcast`]];
  const acls = ((cut.closing && replyMatches(cut.closing)) ?? [])
    .flatMap((replies) =>
      places.flatMap(([direction, place]): Acl[] => {
        const common = { direction, match: `${place} && ${replies}` };
        return [
          { ...common, priority: PRIORITY.untrackReplies, action: 'allow-stateless' },
          { ...common, priority: PRIORITY.dropReplies, action: 'drop' },
        ];
      }),
    )
    .map((columns, number): DesiredRow => ({
      table: 'ACL',
      uuid: numberedUuid(uuid, number),
      columns,
      labels: { 'portcullis:purpose': 'cut-closed-connections' },
      needs: uuid,
    }));

  const members = [...ports];
  const macSet = derivedUuid(uuid, 'a');
  const elements = (row: string, column: Element['column'], values: string[]): Element[] =>
    values.map((value) => ({ row, column, value }));
  const rows: DesiredRow[] = [
    { table: 'Port_Group', uuid, columns: { name }, labels: { [CUT_KEY]: encodeCut(cut) } },
    ...acls,
  ];
  if (isEgress) {
    rows.push({
      table: 'Address_Set',
      uuid: macSet,
      columns: { name: `${name}_macs` },
      labels: {},
    });
  }
  const aclUuids = acls.map((acl) => acl.uuid);
  return fragment({
    rows,
    elements: [
      ...elements(uuid, 'ports', members),
      ...elements(uuid, 'acls', aclUuids),
      ...elements(macSet, 'addresses', isEgress ? members.flatMap(macsOf) : []),
    ],
  });
}

function shapeTerms({ family, shape }: ReplyPackets): string[] {
  switch (shape.kind) {
    case 'ports': {
      const name = portProtocol(shape.protocol) as PortProtocol;
      const to = countPorts(shape.to) < LAST_PORT ? [portExpression(name, shape.to)] : [];
      return [name, portExpression(name, shape.from, 'src'), ...to];
    }
    case 'udp-fragments':
      return ['udp', 'ip.is_frag'];
    case 'icmp':
      return [`icmp${family}`, `icmp${family}.type == {${shape.types.join(', ')}}`];
    case 'protocols':
      return [`ip.proto == {${shape.protocols.join(', ')}}`];
  }
}

function countValues({ shape }: ReplyPackets): number {
  if (shape.kind === 'ports') return shape.from.length + shape.to.length;
  if (shape.kind === 'udp-fragments') return 1;
  return shape.kind === 'icmp' ? shape.types.length : shape.protocols.length;
}
