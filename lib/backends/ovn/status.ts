import type { DepartedChassis } from '@/lib/model/chassis';

import { IDLE_REASONS } from '../idle';
import type { BackendHealth, Finding, Status } from '../types';
import { REPORTS_OFF, TURN_REPORTS_ON } from './global-options';
import type { Survey } from './progress';
import type { Placement, PortBinding } from './southbound';

/** What is known of OVN at one moment. */
export interface Situation extends Omit<BackendHealth, 'problem'> {
  hasDiverged: boolean;
  /** OVN is another installation's, and we have no leave to share it. */
  isHeldBack: boolean;
  /** Why the last transaction was refused, if it was. */
  refusal: string | undefined;
  /** The newest `nb_cfg`, and the newest that ovn-northd has translated. */
  issued: number;
  translated: number;
  /** The count may have landed on a number that a chassis holds from before a restore. */
  isCountUnchecked: boolean;
  areReportsOff: boolean;
  departed: readonly Pick<DepartedChassis, 'name' | 'mayHoldAny'>[];
  placementOf(interfaceId: string): Placement | undefined;
  placementAt(binding: PortBinding): Placement | undefined;
}

/** So many interfaces are placed alike. */
type Held = Placement & { count: number };

const UNREACHABLE =
  "OVN's northbound database cannot be reached. Changes are saved, and go out when it returns.";
const DIVERGED =
  'OVN was last written from a newer database than this one, so nothing is sent to it. ' +
  'An operator must restore that database, or restart with --ovn-overwrite to impose this one.';
export const HELD_BACK =
  'OVN holds the rows of another installation of Portcullis and none of this one, so nothing is sent to it, and its filtering stands as it was. ' +
  'An operator must restore or connect the database that wrote them, or restart once with --ovn-share to run beside it.';
const UNCONFIRMABLE = "OVN's southbound database cannot be reached, so no chassis can confirm.";

export function problemOf(situation: Situation): string | null {
  if (situation.northbound !== 'connected') return UNREACHABLE;
  if (situation.hasDiverged) return DIVERGED;
  if (situation.isHeldBack) return HELD_BACK;
  if (situation.refusal) return situation.refusal;
  if (situation.southbound === 'unreachable') return UNCONFIRMABLE;
  return situation.areReportsOff ? `${REPORTS_OFF} ${TURN_REPORTS_ON}` : null;
}

export function findingOf(survey: Survey, situation: Situation): Finding {
  const status = statusOf(survey, situation);
  if (status.state === 'enforced' && survey.uncutUntil !== undefined) {
    const reason = uncutReason(survey.uncutUntil);
    return { status: { ...status, state: 'applied', reason }, share: 'held', isStuck: true };
  }
  const isUnplugged =
    situation.southbound === 'connected' &&
    status.state === 'applied' &&
    status.lagging.length === 0;
  return {
    status,
    share:
      affectedBy(survey) + status.lagging.length === 0
        ? 'none'
        : isUnplugged
          ? 'unplugged'
          : 'held',
    isStuck: situation.northbound !== 'connected',
  };
}

/** Each step up needs evidence. Whatever cannot be seen right now counts as not done. */
export function statusOf(survey: Survey, situation: Situation): Status {
  const at = (state: Status['state'], reason: string): Status => ({
    state,
    reason,
    confirmed: [],
    lagging: [],
  });
  if (situation.northbound !== 'connected') return at('pending', UNREACHABLE);
  if (situation.hasDiverged) return at('failed', DIVERGED);
  if (situation.isHeldBack) return at('failed', HELD_BACK);
  if (survey.failure) return at('failed', survey.failure);
  if (survey.isOutstanding) {
    return situation.refusal
      ? at('failed', situation.refusal)
      : at('pending', 'Saved, and on its way to OVN.');
  }
  if (situation.southbound === 'not_configured') {
    return at('applied', 'In OVN. Without its southbound database, no chassis can confirm it.');
  }
  if (situation.southbound === 'unreachable') return at('applied', UNCONFIRMABLE);

  const confirmation = confirmationOf(placementsOf(survey, situation), survey, situation);
  if (confirmation) return confirmation;
  return affectedBy(survey) === 0
    ? at('applied', IDLE_REASONS.unusedOnOvn)
    : at('applied', IDLE_REASONS.unpluggedOnOvn);
}

function uncutReason(until: number): string {
  const day = new Date(until).toISOString().slice(0, 10);
  return (
    `Every chassis has confirmed these rules, and new connections follow them. ` +
    `So much was closed at once that OVN alone cannot stop the replies of connections that were open. ` +
    `That takes the agent on each chassis, or until ${day}.`
  );
}

function affectedBy({ interfaces, counted }: Survey): number {
  return interfaces.length + counted.count;
}

function placementsOf(survey: Survey, situation: Situation): Held[] {
  const held: Held[] = [];
  const add = (placement: Placement | undefined, count: number): void => {
    if (placement) held.push({ count, ...placement });
  };
  for (const id of survey.interfaces) add(situation.placementOf(id), 1);
  for (const [binding, count] of survey.counted.bindings)
    add(situation.placementAt(binding), count);
  for (const port of survey.formerPorts ?? []) {
    const placement = situation.placementOf(port);
    add(placement && { ...placement, state: 'released' }, 0);
  }
  if (countBound(held) === affectedBy(survey)) return held;
  for (const { name, mayHoldAny } of situation.departed) {
    if (mayHoldAny) add({ chassis: name, state: 'released', sequence: -1 }, 0);
  }
  return held;
}

/** Undefined when every affected interface is known to be unplugged. */
function confirmationOf(
  placements: Held[],
  survey: Survey,
  situation: Situation,
): Status | undefined {
  // A number above the newest issued dates from before the northbound database was replaced.
  // Zero is what a chassis says before it has confirmed anything.
  const covers = (sequence: number): boolean =>
    Math.max(survey.sequence, 1) <= sequence && sequence <= situation.issued;
  const canConfirm = !situation.isCountUnchecked && covers(situation.translated);
  // A chassis that has released a port is done with it only if it is still at work.
  const lagging = namesOf(
    placements.filter(
      ({ sequence, state }) => !canConfirm || !covers(sequence) || state === 'claimed',
    ),
  );
  const confirmed = namesOf(
    placements.filter(({ chassis, state }) => state === 'up' && !lagging.includes(chassis)),
  );
  if (lagging.length > 0) {
    return { state: 'applied', reason: waitingFor(lagging, situation), confirmed, lagging };
  }
  if (confirmed.length === 0) return undefined;
  const affected = affectedBy(survey);
  const unplugged = affected - countBound(placements);
  const caveat = unplugged > 0 ? ` No chassis holds ${unplugged} of the ${affected}.` : '';
  const reason = `Confirmed by every chassis that holds an affected interface.${caveat}`;
  return { state: 'enforced', reason, confirmed, lagging };
}

function waitingFor(lagging: readonly string[], situation: Situation): string {
  const waiting = `In OVN, and waiting for chassis ${lagging.join(', ')} to confirm.`;
  const departed = lagging.filter((name) => situation.departed.some((each) => each.name === name));
  if (departed.length > 0) {
    return (
      `${waiting} ovn-controller has stopped on ${departed.join(', ')}, where guests keep the rules that they had. ` +
      `An operator must start it, or retire the chassis.`
    );
  }
  return situation.areReportsOff ? `${waiting} ${REPORTS_OFF} ${TURN_REPORTS_ON}` : waiting;
}

function countBound(placements: readonly Held[]): number {
  return placements.reduce((sum, { state, count }) => sum + (state === 'released' ? 0 : count), 0);
}

function namesOf(placements: readonly Placement[]): string[] {
  return [...new Set(placements.map(({ chassis }) => chassis))].sort();
}
