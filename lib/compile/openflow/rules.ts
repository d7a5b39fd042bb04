import type { AclRule } from '@/lib/formats/port-security';
import { portsOf, protocolOf, remotesOf } from '@/lib/formats/port-security/rule';
import { type Family, type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { icmpOf, SCTP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';

import { PROTOCOL_WITHOUT_TUPLE } from './connection';
import { type Action, type Flow, readNote } from './flow';
import type { Match, Tuple } from './match';
import { ADMIT, judging, pass, PRIORITY, type Attachment, TABLE } from './pipeline';
import { portMasks } from './port-masks';

/**
 * Rules that share an address or a port share its flow, with one action each. An OpenFlow message has
 * room for just under 4,096 of those, so a direction's 10,000 rules are spread over three priorities.
 */
const RULES_PER_PRIORITY = 3500;

export interface RulePlace {
  direction: Direction;
  index: number;
}

/** Part of what a rule admits: terms on the packet, on its connection's first packet, or both. */
interface Terms {
  packet?: Tuple & { fragment?: 'no' | 'later' };
  original?: Tuple;
  side?: '+rpl' | '-rpl';
}

/** Which rule a flow, or a trace, that the switch printed belongs to. */
export function readRulePlace(text: string): RulePlace | undefined {
  const note = readNote(text);
  if (note === undefined) return undefined;
  return { direction: note % 2 === 0 ? 'ingress' : 'egress', index: Math.floor(note / 2) };
}

/** The protocol and the ports or ICMP type of a rule: one tuple for each value/mask pair. */
export function serviceTuples(rule: AclRule, family: Family): Tuple[] {
  const protocol = protocolOf(rule, family) ?? undefined;
  const { icmpType, icmpCode } = rule;
  const ports = portsOf(rule);
  if (!ports) return [{ protocol, icmpType, icmpCode }];
  return portMasks(ports).map((destinationPort) => ({ protocol, destinationPort }));
}

/** The far ends of a rule in one family, each once. */
export function remotePrefixes(rule: AclRule, family: Family): Prefix[] {
  const texts = remotesOf(rule).filter((text) => text.includes(':') === (family === 6));
  const prefixes = [...new Set(texts)].map(storedPrefix);
  const anywhere = prefixes.find(({ length }) => length === 0);
  return anywhere ? [anywhere] : prefixes;
}

/**
 * Stateful rules match the connection's first packet, and no flow passes a packet just for being
 * established. So removing a rule cuts its connections at once, and leaves the others alone.
 */
export function* ruleFlows(
  attachment: Attachment,
  rule: AclRule,
  { direction, index }: RulePlace,
  family: Family,
): Generator<Flow> {
  const { stateless = false } = rule;
  const end = direction === 'ingress' ? 'source' : 'destination';
  const protocol = protocolOf(rule, family);
  const remotes = remotePrefixes(rule, family).flatMap((prefix): Terms[] =>
    stateless ? [{ packet: { [end]: prefix } }] : statefulRemoteTerms(prefix, end, protocol),
  );
  if (remotes.length === 0) return;
  const services = serviceTuples(rule, family).flatMap((tuple) =>
    stateless ? statelessTerms(tuple) : statefulTerms(tuple),
  );
  const readsHeader = rule.ports !== undefined || rule.icmpType !== undefined;
  if (!stateless && readsHeader && protocol !== null) {
    // Later fragments never show ports. They are useless without the first, which is judged.
    services.push({ packet: { protocol, fragment: 'later' } });
  }

  const note: Action = { kind: 'note', value: index * 2 + (direction === 'ingress' ? 0 : 1) };
  const admit = [note, ...(stateless ? pass(direction, attachment) : ADMIT)];
  const matchOf = (remote: Terms, service: Terms): Match => {
    const ip = { family, ...remote.packet, ...service.packet };
    if (stateless) return { reg6: attachment.id, reg7: judging(direction), ip };
    const side = service.side ?? remote.side;
    return {
      reg6: attachment.id,
      connection: side ? ['+trk', '-inv', side] : ['+trk', '-inv'],
      ip: { ...ip, original: { ...remote.original, ...service.original } },
    };
  };
  const table = TABLE[direction];

  // Clauses are shared by all rules with the same remotes, and so pay off even for a single service.
  if (remotes.length === 1 || protocol === null) {
    const priority = stateless ? PRIORITY.statelessRule : PRIORITY.statefulRule;
    for (const remote of remotes) {
      for (const service of services) {
        yield { table, priority, match: matchOf(remote, service), actions: admit };
      }
    }
  } else {
    const priorities = stateless ? PRIORITY.statelessClauses : PRIORITY.statefulClauses;
    const priority = priorities[Math.floor(index / RULES_PER_PRIORITY)];
    if (priority === undefined) throw new RangeError(`rule ${index} is one too many`);
    const conjunction = index * 2 + (family === 4 ? 1 : 2);
    const clause = (half: 1 | 2, match: Match): Flow => {
      return { table, priority, match, actions: [{ kind: 'clause', conjunction, half }] };
    };
    for (const remote of remotes) yield clause(1, matchOf(remote, {}));
    for (const service of services) yield clause(2, matchOf({}, service));
    yield { table, priority, match: { reg6: attachment.id, conjunction }, actions: admit };
  }
}

function statelessTerms(tuple: Tuple): Terms[] {
  // The switch reads every fragment's ICMP type as 0, which is a type that a rule can name.
  return [{ packet: tuple.icmpType === undefined ? tuple : { ...tuple, fragment: 'no' } }];
}

function statefulRemoteTerms(
  prefix: Prefix,
  end: 'source' | 'destination',
  protocol: number | null,
): Terms[] {
  const original = { [end]: prefix };
  // A connection that shows no addresses would pass for one with the address zero.
  const holdsZero = protocol === null && prefix.value === 0n;
  if (prefix.length === 0 || !(holdsZero || protocol === PROTOCOL_WITHOUT_TUPLE)) {
    return [{ original }];
  }
  const inEachPacket: Terms[] = [
    { side: '-rpl', packet: original },
    { side: '+rpl', packet: { [end === 'source' ? 'destination' : 'source']: prefix } },
  ];
  if (!holdsZero) return inEachPacket;
  // An ICMP error may come from a router on the way.
  const errors = { original, packet: { protocol: icmpOf(prefix.family) } };
  return [...inEachPacket.map((terms) => ({ ...terms, original })), errors];
}

function statefulTerms(tuple: Tuple): Terms[] {
  const { protocol, destinationPort } = tuple;
  if (protocol === PROTOCOL_WITHOUT_TUPLE) return [{ packet: tuple }];
  if (protocol !== SCTP || destinationPort === undefined) return [{ original: tuple }];
  // Not every datapath's conntrack records SCTP's ports, so they are read from each packet.
  return [
    { side: '-rpl', packet: tuple },
    { side: '+rpl', packet: { protocol, sourcePort: destinationPort } },
  ];
}
