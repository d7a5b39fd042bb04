import type { PortPolicy } from '@/lib/formats/port-security';
import { type Family, storedPrefix } from '@/lib/policy/prefix';
import { ICMPV6, UDP } from '@/lib/policy/protocol';

import type { Action, Flow } from './flow';
import { familiesOf, type Identity } from './identity';
import { type Match, NEIGHBOUR_ADVERTISEMENT, NEIGHBOUR_SOLICITATION, ZERO_MAC } from './match';
import {
  goTo,
  judging,
  pass,
  PRIORITY,
  type Attachment,
  setObject,
  setStage,
  STAGE,
  TABLE,
  TRACKED,
} from './pipeline';

type IpMatch = NonNullable<Match['ip']>;

const UNSPECIFIED = { 4: storedPrefix('0.0.0.0'), 6: storedPrefix('::') };
const BROADCAST = storedPrefix('255.255.255.255');
export const IPV6_MULTICAST = storedPrefix('ff00::/8');
const GROUP_ADDRESSES = { 4: [BROADCAST, storedPrefix('224.0.0.0/4')], 6: [IPV6_MULTICAST] };

const DHCP = { 4: { client: 68, server: 67 }, 6: { client: 546, server: 547 } };

export const LISTENER_QUERY = 130;
export const LISTENER_REPORTS = [131, 132, 143];
export const ROUTER_SOLICITATION = 133;
export const ROUTER_ADVERTISEMENT = 134;
const REDIRECT = 137;

export function icmpv6(icmpType: number): IpMatch {
  return { family: 6, protocol: ICMPV6, icmpType };
}

function discovery(type: number, options: IpMatch['discovery']): IpMatch {
  return { ...icmpv6(type), icmpCode: 0, discovery: options };
}

export function dhcp(family: Family, sender: 'client' | 'server'): IpMatch {
  const { client, server } = DHCP[family];
  const [sourcePort, destinationPort] = sender === 'client' ? [client, server] : [server, client];
  return { family, protocol: UDP, sourcePort, destinationPort };
}

/** Table 0: only frames from the port's own MACs and addresses get as far as its egress rules. */
export function* sourcePin(
  attachment: Attachment,
  identities: readonly Identity[],
): Generator<Flow> {
  const letOut = pass('egress', attachment);
  const judge = [setObject(attachment.id), setStage(STAGE.egress), goTo(TABLE.egress)];
  for (const { mac, addresses } of identities) {
    const flow = (priority: number, match: Match, actions: Action[]): Flow => ({
      table: TABLE.ports,
      priority,
      match: {
        reg7: STAGE.arrived,
        inPort: attachment.ofport,
        untagged: true,
        sourceMac: mac,
        ...match,
      },
      actions,
    });

    const early: Match[] = [
      { ip: { ...dhcp(4, 'client'), source: UNSPECIFIED[4], destination: BROADCAST } },
    ];
    if (addresses[4].length > 0) {
      // RFC 5227: a guest probes for its address from 0.0.0.0.
      const senders = [...addresses[4], UNSPECIFIED[4]];
      early.push(...senders.map((sender) => ({ arp: { senderMac: mac, sender } })));
    }
    if (addresses[6].length > 0) {
      const messages = [
        discovery(NEIGHBOUR_SOLICITATION, { mac: ZERO_MAC }),
        ...[ROUTER_SOLICITATION, ...LISTENER_REPORTS].map(icmpv6),
      ];
      const unaddressed = { source: UNSPECIFIED[6], destination: IPV6_MULTICAST };
      early.push(...messages.map((message) => ({ ip: { ...message, ...unaddressed } })));
    }
    for (const match of early) yield flow(PRIORITY.beforeAddress, match, letOut);
    for (const source of [...addresses[4], ...addresses[6]]) {
      yield flow(PRIORITY.pinnedSource, { ip: { family: source.family, source } }, judge);
    }
  }
}

/** Table 11, ahead of the rules: what a guest may always say, and what it may never say. */
export function* linkControl(
  attachment: Attachment,
  identities: readonly Identity[],
  { dhcpClientOnly }: PortPolicy,
): Generator<Flow> {
  const flow = (priority: number, match: Match, actions: Action[] = []): Flow => ({
    table: TABLE.egress,
    priority,
    match: { reg6: attachment.id, reg7: judging('egress'), ...match },
    actions,
  });
  const allow = (match: Match): Flow =>
    flow(PRIORITY.clientControl, match, pass('egress', attachment));
  const families = familiesOf(identities);

  for (const family of families) {
    yield allow({ ip: dhcp(family, 'client') });
    if (!dhcpClientOnly) continue;
    yield flow(PRIORITY.rogueServer, { ip: dhcp(family, 'server') });
    // Fragments show their ports only through conntrack, which may know them as either side.
    for (const [side, opener] of [['-rpl', 'server'] as const, ['+rpl', 'client'] as const]) {
      yield flow(PRIORITY.rogueServer, {
        reg7: STAGE.egress + TRACKED,
        connection: ['+trk', '-inv', side],
        ip: { family, protocol: UDP, original: dhcp(family, opener) },
      });
    }
  }
  if (!families.includes(6)) return;

  for (const type of dhcpClientOnly ? [ROUTER_ADVERTISEMENT, REDIRECT] : []) {
    yield flow(PRIORITY.rogueServer, { ip: icmpv6(type) });
  }
  for (const type of [ROUTER_SOLICITATION, ...LISTENER_REPORTS]) {
    yield allow({ ip: { ...icmpv6(type), destination: IPV6_MULTICAST } });
  }
  for (const { mac: sourceMac, addresses } of identities) {
    for (const mac of [sourceMac, ZERO_MAC]) {
      yield allow({ sourceMac, ip: discovery(NEIGHBOUR_SOLICITATION, { mac }) });
      for (const target of addresses[6]) {
        yield allow({ sourceMac, ip: discovery(NEIGHBOUR_ADVERTISEMENT, { mac, target }) });
      }
    }
  }
  for (const type of [NEIGHBOUR_SOLICITATION, NEIGHBOUR_ADVERTISEMENT]) {
    yield flow(PRIORITY.forgedDiscovery, { ip: icmpv6(type) });
  }
}

/** Table 0: only packets for the port's own addresses, or for a group, reach its ingress rules. */
export function* destinationPin(
  attachment: Attachment,
  identities: readonly Identity[],
): Generator<Flow> {
  const here: Match = { reg6: attachment.id, reg7: STAGE.ingress };
  const flow = (priority: number, match: Match, actions: Action[] = []): Flow => ({
    table: TABLE.ports,
    priority,
    match: { ...here, ...match },
    actions,
  });
  const families = familiesOf(identities);

  yield flow(PRIORITY.backToSender, { inPort: attachment.ofport });
  const control: Match[] = [{ arp: {} }, { ip: dhcp(4, 'server') }];
  if (families.includes(6)) {
    const types = [LISTENER_QUERY, ROUTER_ADVERTISEMENT];
    const messages = [...types, NEIGHBOUR_SOLICITATION, NEIGHBOUR_ADVERTISEMENT].map(icmpv6);
    control.push(...[dhcp(6, 'server'), ...messages].map((ip) => ({ ip })));
  }
  for (const match of control) {
    yield flow(PRIORITY.linkControl, { untagged: true, ...match }, pass('ingress', attachment));
  }
  for (const family of families) {
    const own = identities.flatMap(({ addresses }) => addresses[family]);
    const matches: Match[] = [
      { multicast: true, ip: { family } },
      ...[...own, ...GROUP_ADDRESSES[family]].map((destination) => ({
        ip: { family, destination },
      })),
    ];
    for (const match of matches) {
      yield flow(PRIORITY.pinnedDestination, { untagged: true, ...match }, [goTo(TABLE.ingress)]);
    }
  }
  yield flow(PRIORITY.undeliverable, {});
}
