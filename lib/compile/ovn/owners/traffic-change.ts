import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { SCTP, TCP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import { subtractEdges } from '@/lib/policy/sets/edges';
import { ALL_SERVICES, servicePoint, type ServiceSet } from '@/lib/policy/sets/service-set';
import {
  intersectTraffic,
  isNoTraffic,
  NO_TRAFFIC,
  subtractTraffic,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import { PRIORITY } from '../acl';
import { type Bounds, EVERYTHING, exactly, FRAMES } from '../match';
import { type OperatorAcls, operatorSteps } from './operator-steps';
import { type Moment, type Outcomes, outcomesOf, type Step } from './outcomes';
import { type AddressRules, type PortRules, STAGE, stepsOf } from './port-rules';
import { aclsMatching, type OwnersSwitch } from './surroundings';

/** Who filters a port at one moment: its owner alone, the owner and our pin, or we too, admitting this. */
export type Filtering = 'owner' | 'monitored' | 'shut' | TrafficSet;

/** The last two are what may be so besides, where a rule cannot be read or two are tied. */
export type TrafficChange = Record<'opens' | 'closes' | 'mayOpen' | 'mayClose', TrafficSet>;

/** Beyond every tier that OVN has. */
const LAST_TIER = 1000;

/** What can be sent to a multicast or broadcast address. */
const CONNECTIONLESS = subtractEdges(
  ALL_SERVICES,
  [TCP, TCP + 1, SCTP, SCTP + 1].map((protocol) => servicePoint({ protocol })),
);

/** What changes for the first packets of connections, once OVN has weighed our ACLs with the owner's. */
export function trafficChange(
  rules: PortRules,
  direction: Direction,
  filtering: Record<Moment, Filtering>,
  above?: Record<Moment, OperatorAcls>,
): TrafficChange {
  const ours = [
    ...(above ? operatorSteps(above, rules, direction) : []),
    ...ourAcls(filtering),
    ...MOMENTS.flatMap((moment) => defaultsAt(moment, filtering[moment], rules, direction)),
  ];
  const outcomesAt = (address: AddressRules, services: ServiceSet): Outcomes => {
    const addresses = addressSet([wholeFamily(address.family)]);
    return outcomesOf(trafficSet({ addresses, services }), [
      ...MOMENTS.map((moment) => pinAt(moment, filtering[moment], address)),
      ...address.acls[direction].flatMap((step) => asTrackingChanges(step, filtering)),
      ...ours,
    ]);
  };
  const outcomes = rules.addresses.map((address) => outcomesAt(address, ALL_SERVICES));
  const opensImplied = rules.implied
    .filter(({ isShared }) => !isShared || direction === 'ingress')
    .map((address) => outcomesAt(address, address.isShared ? CONNECTIONLESS : ALL_SERVICES).opens);
  const anywhere = (name: 'opens' | 'closes' | 'staysOpen'): TrafficSet =>
    unionTraffic(outcomes.map((each) => each[name]));

  // One address is enough for an opening, but nothing is closed until it is at all of them.
  const opens = unionTraffic(
    outcomes.map(({ opens, ...others }) =>
      subtractTraffic(opens, unionTraffic(Object.values(others))),
    ),
  );
  const [mayOpen, mayClose] = [anywhere('opens'), anywhere('closes')];
  const closes = subtractTraffic(mayClose, unionTraffic([mayOpen, anywhere('staysOpen')]));
  return {
    opens,
    closes,
    mayOpen: subtractTraffic(unionTraffic([mayOpen, ...opensImplied]), opens),
    mayClose: subtractTraffic(mayClose, closes),
  };
}

/**
 * Whether the ACLs by which we undo `default_acl_drop` may admit frames that are not IP, and that are
 * dropped now. Our default deny leaves those alone. Ask only of a switch that has some ACL.
 */
export function mayOpenOtherFrames(holder: OwnersSwitch, portName: string): boolean {
  if (!holder.dropsByDefault) return false;
  const rules = { dropsUnmatched: { owner: true, us: true } };
  return FRAMES.some((frame) => {
    const matching = aclsMatching(holder, portName, frame);
    return (['ingress', 'egress'] as const).some((direction) => {
      const steps = [
        ...stepsOf(matching, direction),
        ...defaultsAt('before', 'owner', rules, direction),
        ...defaultsAt('after', NO_TRAFFIC, rules, direction),
      ];
      return !isNoTraffic(outcomesOf(ALL_TRAFFIC, steps).opens);
    });
  });
}

const MOMENTS = ['before', 'after'] as const;

/** A stateless group keeps packets from the tracker, so such a drop may match at one moment alone. */
function asTrackingChanges(step: Step, { before, after }: Record<Moment, Filtering>): Step[] {
  const changesHands = (typeof before === 'string') !== (typeof after === 'string');
  return step.needsTracking && changesHands ? MOMENTS.map((only) => ({ ...step, only })) : [step];
}

function pinAt(only: Moment, filtering: Filtering, address: AddressRules): Step {
  const isShut = filtering === 'shut' || !address.isPinned;
  const match: Bounds =
    filtering === 'owner' ? address.blocked : isShut ? EVERYTHING : exactly(NO_TRAFFIC);
  return { stage: STAGE.portSecurity, tier: 0, priority: 0, verdict: 'drop', match, only };
}

/** What both moments have is one step, so that a tie with it is not taken for a change. */
function ourAcls({ before, after }: Record<Moment, Filtering>): Step[] {
  const place = { stage: STAGE.acls, tier: 0 };
  const allow = (traffic: TrafficSet, only?: Moment): Step => {
    return { ...place, priority: PRIORITY.allow, verdict: 'allow', match: exactly(traffic), only };
  };
  const deny = (only?: Moment): Step => {
    return { ...place, priority: PRIORITY.defaultDeny, verdict: 'drop', match: EVERYTHING, only };
  };
  if (typeof before === 'string' || typeof after === 'string') {
    return MOMENTS.flatMap((moment) => {
      const admitted = { before, after }[moment];
      return typeof admitted === 'string' ? [] : [allow(admitted, moment), deny(moment)];
    });
  }
  return [
    allow(intersectTraffic(before, after)),
    allow(subtractTraffic(before, after), 'before'),
    allow(subtractTraffic(after, before), 'after'),
    deny(),
  ];
}

/** `default_acl_drop`, and the lowest ACLs by which we undo it for a port that we filter. */
function defaultsAt(
  only: Moment,
  filtering: Filtering,
  { dropsUnmatched }: Pick<PortRules, 'dropsUnmatched'>,
  direction: Direction,
): Step[] {
  if (!dropsUnmatched[filtering === 'owner' ? 'owner' : 'us']) return [];
  const stages = direction === 'ingress' ? [STAGE.acls] : [STAGE.acls, STAGE.afterBalancing];
  return stages.flatMap((stage): Step[] => {
    const step = { stage, priority: 0, match: EVERYTHING, only };
    const drop: Step = { ...step, tier: LAST_TIER, verdict: 'drop' };
    return filtering === 'owner' || filtering === 'monitored'
      ? [drop]
      : [drop, { ...step, tier: 0, verdict: 'allow' }];
  });
}
