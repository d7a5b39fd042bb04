import { hash } from 'node:crypto';
import type { PortTraffic, TrafficRecord } from '@/lib/formats/traffic-protocol';
import { networkOf, storedPrefix } from '@/lib/policy/prefix';
import { portProtocol } from '@/lib/policy/protocol';
import {
  type Conversation,
  type TrafficVerdict,
  withPortsKnown,
} from '@/lib/policy/traffic/conversation';
import type { Attribution, TrafficJudge } from '@/lib/policy/traffic/judge';

export interface WatchedInterface {
  id: string;
  name: string;
  project_id: string;
  enforcement_mode: string;
  group_ids: string[];
}

/** A record, with what the engine makes of it. Of a dropped one, the rules are the operator's that denied it. */
export interface Judged extends Conversation, Pick<Attribution, 'rules' | 'partly'> {
  /** Its conversation's. */
  id: string;
  port: WatchedInterface;
  verdict: TrafficVerdict;
  /** The switch did not do what its policy then said. */
  isDrift: boolean;
  isAnswered: boolean;
  connections: number;
  first: number;
  last: number;
}

const UNKNOWN: Attribution = { isAdmitted: false, rules: [], partly: [] };

/**
 * `isCurrent`: the switch held the judge's very policy throughout. Undefined for an entry that only
 * lingers in conntrack after its connection was cut.
 */
export function judgeRecord(
  record: TrafficRecord,
  port: WatchedInterface,
  judge: TrafficJudge | undefined,
  { wasMonitored, isCurrent }: Pick<PortTraffic, 'wasMonitored'> & { isCurrent: boolean },
): Judged | undefined {
  const { shape, direction, protocol, places, isDropped, isAnswered, connections, first, last } =
    record;
  const remote = networkOf(storedPrefix(record.remote));
  const conversation = { shape, direction, protocol, places, remote };
  const asked = isDropped ? conversation : withPortsKnown(conversation);
  const lacksPort = asked !== conversation;
  const { isAdmitted, rules, partly } = judge?.attribute(asked) ?? UNKNOWN;
  const mayBeAdmitted = isAdmitted || partly.length > 0;
  const isMonitored = wasMonitored || port.enforcement_mode === 'monitor';
  const passes = lacksPort ? mayBeAdmitted : isAdmitted;
  // Monitor mode suspends the default deny, and no operator rule.
  const wouldDrop = isMonitored && !isDropped && !passes && (judge?.lacksRule(asked) ?? true);
  if (!isDropped && !wouldDrop && !mayBeAdmitted && connections === 0) return undefined;

  const verdict = isDropped ? 'dropped' : wouldDrop ? 'would_drop' : 'allowed';
  const deciding = isDropped ? denialsOf(conversation, judge, isMonitored) : { rules, partly };
  // No switch lets anything through to port 0.
  const isPortZero = portProtocol(protocol) !== undefined && places[0] === 0;
  const disagrees = isDropped ? isAdmitted && !isPortZero : !mayBeAdmitted;
  // A spread would take most of this function's time.
  return {
    shape,
    direction,
    protocol,
    places,
    remote,
    id: idOf(port.id, verdict, conversation, isAnswered),
    port,
    verdict,
    rules: deciding.rules,
    partly: deciding.partly,
    isDrift: isCurrent && judge !== undefined && !isMonitored && disagrees,
    isAnswered,
    connections,
    first,
    last,
  };
}

/** A prefix of many peers nearly always meets a block list, so none is named where the default deny may have dropped them. */
function denialsOf(
  conversation: Conversation,
  judge: TrafficJudge | undefined,
  isMonitored: boolean,
): Pick<Attribution, 'rules' | 'partly'> {
  const denials = judge?.denialsIn(conversation) ?? [];
  const isSure = conversation.shape === 'single' || isMonitored;
  if (denials.length === 0 || (!isSure && judge?.lacksRule(conversation))) return UNKNOWN;
  return denials.length === 1 ? { rules: denials, partly: [] } : { rules: [], partly: denials };
}

/** What a record that stands for many leaves open is not a part of its id, so that later ones widen its row. */
function idOf(
  interfaceId: string,
  verdict: TrafficVerdict,
  { shape, direction, protocol, remote, places }: Conversation,
  isAnswered: boolean,
): string {
  const particular = {
    single: `${remote.value} ${places[0]}`,
    scan: remote.value,
    many_peers: `${places[0]} ${isAnswered}`,
    other: isAnswered,
  }[shape];
  const key = `${interfaceId} ${verdict} ${shape} ${direction} ${protocol} ${remote.family} ${particular}`;
  return hash('sha256', key).slice(0, 32);
}
