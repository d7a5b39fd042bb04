import type { Read } from '@/lib/model/context';
import { validate } from '@/lib/model/validate';
import { localEnd } from '@/lib/policy/explain/endpoint';
import { judge, type Judgement, type ToldVerdict } from '@/lib/policy/explain/judge';
import { describePacketService, type Packet } from '@/lib/policy/explain/packet';
import { holderTextOf } from '@/lib/policy/operator/holder';
import { quoted } from '@/lib/policy/parsed';
import { type Address, type Family, formatAddress, parseAddress } from '@/lib/policy/prefix';
import { ICMPV6, protocolNumber } from '@/lib/policy/protocol';
import { type Direction, familyOf } from '@/lib/policy/rule';

import { loadParty, type Party } from './party';
import { readService, refuse } from './read-service';
import { type Question, questionInput } from './schema';

/** One interface's say on the packet. */
export interface Check {
  readonly party: Party;
  readonly packet: Packet;
  readonly judgement: Judgement;
  /** Of the policy, just before it was read. */
  readonly generation: bigint;
}

export interface Explanation {
  readonly question: Question;
  readonly verdict: ToldVerdict;
  /** The sender's first. */
  readonly checks: readonly [Check] | readonly [Check, Check];
  readonly summary: string;
  /** Allowed, but something besides the first packet stands in the way, or may. */
  readonly isQualified: boolean;
}

export async function explain(read: Read, input: unknown): Promise<Explanation> {
  const question = validate(questionInput, input);
  const { generation } = await read.db.installation.findFirstOrThrow();
  const near = await loadParty(read, question.port_id, 'port_id');
  const check = (party: Party, direction: Direction, remote: Address): Check => {
    const packet = { direction, remote, service: readService(question, remote.family) };
    return { party, packet, generation, judgement: judge(party.endpoint, packet) };
  };
  if (!question.remote_port_id) {
    return conclude(question, [check(near, question.direction, readRemote(question))]);
  }

  if (question.remote_ip) refuse('remote_ip', 'Give remote_ip or remote_port_id, not both.');
  const far = await loadParty(read, question.remote_port_id, 'remote_port_id');
  if (far.id === near.id) {
    refuse(
      'remote_port_id',
      'Both ends are the same interface. That traffic never meets a switch.',
    );
  }
  const [sender, receiver] = question.direction === 'egress' ? [near, far] : [far, near];
  const family = familyBetween(question, [near, far]);
  const both = [
    check(sender, 'egress', addressOf(receiver, family)),
    check(receiver, 'ingress', addressOf(sender, family)),
  ] as const;
  return conclude(question, [
    withoutVainSuggestion(both[0], both),
    withoutVainSuggestion(both[1], both),
  ]);
}

/** No rule at one end helps while an operator stops the packet at the other. */
function withoutVainSuggestion(check: Check, all: readonly Check[]): Check {
  if (!all.some((each) => each !== check && operatorCause(each))) return check;
  const { replies } = check.judgement;
  const vain = { suggestion: undefined, replies: replies && { ...replies, suggestion: undefined } };
  return { ...check, judgement: { ...check.judgement, ...vain } };
}

/** What an operator has ordered that drops the packet here, if anything. */
function operatorCause({ judgement: { reason, rules }, party }: Check): string | undefined {
  if (reason === 'quarantine') return 'its quarantine';
  return reason === 'operator_deny' && rules[0] ? holderTextOf(rules[0], party.names) : undefined;
}

function readRemote({ remote_ip: text, ethertype }: Question): Address {
  if (!text) refuse('remote_ip', 'Give the far end, as remote_ip or as remote_port_id.');
  const address = parseAddress(text.trim());
  if (!address) refuse('remote_ip', `${quoted(text)} is not one IP address.`);
  if (ethertype && familyOf(ethertype) !== address.family) {
    refuse('ethertype', `${formatAddress(address)} is not an ${ethertype} address.`);
  }
  return address;
}

function familyBetween({ ethertype, protocol }: Question, parties: readonly Party[]): Family {
  if (ethertype) return familyOf(ethertype);
  if (protocolNumber(String(protocol).toLowerCase()) === ICMPV6) return 6;
  const isShared = (family: Family): boolean =>
    parties.every(({ endpoint }) => localEnd(endpoint, family));
  return !isShared(4) && isShared(6) ? 6 : 4;
}

function addressOf({ endpoint, name }: Party, family: Family): Address {
  const message = `Interface ${quoted(name)} has no IPv${family} address, so the two cannot talk over IPv${family}.`;
  return localEnd(endpoint, family)?.address ?? refuse('ethertype', message);
}

function conclude(question: Question, checks: Explanation['checks']): Explanation {
  const [{ party, packet }, second] = checks;
  const ends = [party.name, second?.party.name ?? formatAddress(packet.remote)];
  const [from, to] = packet.direction === 'egress' ? ends : ends.toReversed();
  const traffic = `${describePacketService(packet.remote.family, packet.service)} from ${from} to ${to}`;

  const dropping = checks.filter(({ judgement }) => judgement.verdict === 'drop');
  if (dropping.length > 0) {
    const summary = `${traffic} is dropped ${dropping.map(placeOf).join(', and would be ')}.`;
    return { question, checks, summary, verdict: 'drop', isQualified: false };
  }
  const doubted = checks.filter(({ judgement }) => judgement.verdict === 'unknown');
  if (doubted.length > 0) {
    const summary = `${traffic} may be allowed: ${doubted.map(placeOf).join(' and ')}, it depends on another project's addresses.`;
    return { question, checks, summary, verdict: 'unknown', isQualified: false };
  }
  const objections = objectionsTo(checks);
  const but = objections.length > 0 ? `, but ${objections.join(', and ')}` : '';
  const summary = `${traffic} is allowed${but}.`;
  return { question, checks, summary, verdict: 'allow', isQualified: objections.length > 0 };
}

function placeOf(check: Check): string {
  const { party, packet } = check;
  const cause = operatorCause(check);
  return `as it ${packet.direction === 'egress' ? 'leaves' : 'reaches'} ${party.name}${cause ? `, by ${cause}` : ''}`;
}

function objectionsTo(checks: readonly Check[]): string[] {
  const replies = checks.map(({ judgement: { replies } }) =>
    replies?.passOnOneChassis ? 'unknown' : replies?.verdict,
  );
  const isRouted = new Set(checks.map(({ party }) => party.networkId)).size > 1;
  const lost = replies.includes('drop') ? 'its' : replies.includes('partly') && 'some of its';
  const monitored = checks.filter(({ judgement }) => judgement.suggestion);
  const portless = checks.filter(({ party }) => !party.hasPort);
  return [
    ...portless.map(({ party }) => `${party.name} is not bound, so it has no port`),
    ...monitored.map(({ party }) => `${party.name} will drop it once it leaves monitor mode`),
    ...(lost ? [`${lost} replies are dropped`] : []),
    ...(replies.includes('unknown') ? ['its replies may be dropped'] : []),
    ...(isRouted ? ['it arrives only if a router joins their two networks'] : []),
  ];
}
