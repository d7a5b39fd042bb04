import { type Names, protocolLabel } from '../describe-rule';
import { DHCP, DHCPV6 } from '../dhcp';
import { holderTextOf, isOperatorRule } from '../operator/holder';
import { isShutBy } from '../operator/policy';
import { formatRange } from '../port-set';
import { formatAddress } from '../prefix';
import { UDP } from '../protocol';
import type { Rule } from '../rule';
import type { Comparison, Difference } from './compare';
import { dhcpCaveatOf } from './dhcp-caveat';
import { type Endpoint, localEnd } from './endpoint';
import type { Judgement } from './judge';
import { describePacketService, isPing, type Packet, portOf } from './packet';
import { CLIENT_PORTS, type Replies } from './replies';

/** Hop-by-hop options, routing, fragment, AH and destination options. */
const EXTENSION_HEADERS = [0, 43, 44, 51, 60];
const CONCEALED = 'a group whose addresses belong to another project';
const ROUTER_ADVERTISEMENT = 134;

/** `names` has those of the operator policies. */
export function describeReason(
  judgement: Judgement,
  packet: Packet,
  { endpoint, names }: { endpoint: Endpoint; names: Names },
): string {
  const { passedBy } = judgement;
  const reason = reasonText(judgement, packet, endpoint, names);
  if (!passedBy) return reason;
  return `A pass in ${holderTextOf(passedBy, names)} skips the remaining operator rules. ${reason}`;
}

function reasonText(
  { reason, rules }: Judgement,
  { direction, remote }: Packet,
  { quarantine, operatorRules = [] }: Endpoint,
  names: Names,
): string {
  const holder = rules[0] ? holderTextOf(rules[0], names) : '';
  const why = quarantine?.reason ? ` The reason: ${quarantine.reason}` : '';
  switch (reason) {
    case 'admin_down':
      return 'The admin state of the interface or of its network is down, so nothing passes.';
    case 'no_address':
      return `The interface has no IPv${remote.family} address, so port security drops that family whatever the rules say.`;
    case 'false_advertisement':
      return 'Port security passes a neighbour advertisement only with code 0, and only for an address that the interface has.';
    case 'forbidden_discovery':
      return 'The switch drops its router advertisements, redirects and malformed neighbour discovery whatever the rules say.';
    case 'router_guard':
      return "Its chassis's agent drops its router advertisements whatever the rules say.";
    case 'quarantine':
      return `The interface is in quarantine, so nothing passes${isShutBy(quarantine) ? '' : ' but connections from its forensic source'}.${why}`;
    case 'forensic_source':
      return `The interface is in quarantine, and ${formatAddress(remote)} is its forensic source.${why}`;
    case 'operator_reply':
      return `The interface is stateless, and this counts as the reply to a request that ${holder} allows.`;
    case 'operator_deny':
      return `A rule in ${holder} denies it, whatever the security groups say.`;
    case 'operator_allow':
      return `A rule in ${holder} allows it, whatever the security groups say.`;
    case 'port_security_off':
      return operatorRules.length > 0
        ? 'Port security is off, and no operator rule denies it.'
        : 'Port security is off, so nothing is filtered.';
    case 'monitor_mode':
      return "The interface is in monitor mode, so it needs no rule. On an adopted port, the owner's ACLs still decide.";
    case 'neighbour_discovery':
      return 'The switch passes neighbour and router discovery whatever the rules say.';
    case 'multicast_listener':
      return 'The switch passes multicast listener discovery whatever the rules say.';
    case 'dhcp_request':
      return `A DHCP request from port ${(remote.family === 4 ? DHCP : DHCPV6).client} may leave whatever the rules say.`;
    case 'rule':
      return rules.length === 1
        ? `One ${direction} rule allows it.`
        : `${rules.length} ${direction} rules allow it; each would be enough.`;
    case 'concealed_remote':
      return `${rules.some(isOperatorRule) ? 'It depends on whether' : 'It passes only if'} ${formatAddress(remote)} is in ${CONCEALED}. An operator can tell.`;
    case 'no_rule':
      return `No ${direction} rule allows it, and what no rule allows is dropped.`;
  }
}

export function describeMiss({ rule, differences }: Comparison, packet: Packet): string {
  const clauses = differences.map((difference) => describeDifference(difference, rule, packet));
  return `It ${clauses.join(', and ')}.`;
}

function describeDifference(difference: Difference, rule: Rule, packet: Packet): string {
  const { remote, service } = packet;
  switch (difference) {
    case 'family':
      return `is for IPv${rule.family}, not IPv${remote.family}`;
    case 'remote':
      return `does not include ${formatAddress(remote)}`;
    case 'protocol':
      return `is not for ${protocolLabel(service.protocol)}`;
    case 'port':
      return `does not include port ${portOf(service)}`;
    case 'icmp':
      return `does not include ${describePacketService(remote.family, service)}`;
  }
}

export function describeReplies(replies: Replies, { direction, service }: Packet): string {
  const { verdict, isByOperator, isDenied } = replies;
  if (isByOperator)
    return "Its groups are stateless, but an operator's allow gets these replies without a rule.";
  if (replies.passOnOneChassis)
    return "Its groups are stateless, and an operator's rule denies replies. OVN may still let by those between guests of one chassis.";
  const rules = `${direction === 'ingress' ? 'egress' : 'ingress'} rules`;
  const ports = portOf(service)
    ? ` to the client's port (${formatRange(CLIENT_PORTS)} on Linux)`
    : '';
  const outcome = {
    allow: 'allow them',
    partly: 'allow only some, so connections will fail at random',
    drop: 'do not allow them, so no answer arrives',
    unknown: `may allow them: it depends on whether the far end is in ${CONCEALED}`,
  }[verdict];
  const denial = isDenied
    ? " An operator's rule denies replies, so no rule of a security group can mend that."
    : '';
  return `Its groups are stateless, so replies${ports} are judged too. Its ${rules} ${outcome}.${denial}`;
}

/** What may give a real packet another fate than the one that was asked about. */
export function caveatsOf(endpoint: Endpoint, packet: Packet, judgement: Judgement): string[] {
  const { direction, remote, service } = packet;
  const isByRules = ['rule', 'no_rule', 'operator_allow', 'operator_deny'].includes(
    judgement.reason,
  );
  const isUdp = service.protocol === UDP;
  const isByPort = ({ selector }: Rule): boolean => selector.kind === 'ports';
  const caveats = [
    !!endpoint.canPassBySwitch &&
      'Some or all of its traffic meets no switch, and no operator policy or quarantine holds for that.',
    judgement.verdict === 'allow' &&
      !localEnd(endpoint, remote.family) &&
      `The interface has no IPv${remote.family} address, but nothing stops its guest from taking one.`,
    isByRules &&
      endpoint.stateful &&
      'type' in service &&
      !isPing(packet) &&
      'Connection tracking comes first: an ICMP reply or error passes if it belongs to an allowed connection, and is dropped if it belongs to none.',
    isByRules &&
      remote.family === 6 &&
      EXTENSION_HEADERS.includes(service.protocol) &&
      'Over IPv6 this is an extension header. The switch skips it, and judges the protocol behind it.',
    isByRules && isUdp && dhcpCaveatOf(endpoint, packet, judgement.verdict),
    judgement.reason === 'neighbour_discovery' &&
      direction === 'egress' &&
      'type' in service &&
      service.type === ROUTER_ADVERTISEMENT &&
      !endpoint.isExempt &&
      "Only an agent on its chassis can stop a guest's router advertisements, and none is reporting.",
    ['rule', 'operator_allow'].includes(judgement.reason) &&
      isUdp &&
      !endpoint.isOnAgent &&
      judgement.rules.every(isByPort) &&
      'OVN drops a datagram that is large enough to be fragmented, unless a rule allows all UDP ports.',
  ];
  return caveats.filter((caveat) => caveat !== false);
}
