import type { BackendHealth, Finding, Status } from '../types';
import type { Survey } from './progress';
import type { Placement, Seat } from './southbound';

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
  placementOf(interfaceId: string): Placement | undefined;
  placementAt(seat: Seat): Placement | undefined;
}

/** So many interfaces are placed alike. */
type Held = Placement & { count: number };

const UNREACHABLE =
  "OVN's northbound database cannot be reached. Changes are saved, and go out when it returns.";
const DIVERGED =
  'OVN was last written from a newer database than this one, so nothing is sent to it. An operator must restore that database, or restart with --ovn-overwrite to impose this one.';
export const HELD_BACK =
  'OVN holds the rows of another installation of Portcullis and none of this one, so nothing is sent to it, and its filtering stands as it was. An operator must restore or connect the database that wrote them, or restart once with --ovn-share to run beside it.';
const UNCONFIRMABLE = "OVN's southbound database cannot be reached, so no chassis can confirm.";

export function problemOf(situation: Situation): string | null {
  if (situation.northbound !== 'connected') return UNREACHABLE;
  if (situation.hasDiverged) return DIVERGED;
  if (situation.isHeldBack) return HELD_BACK;
  if (situation.refusal) return situation.refusal;
  return situation.southbound === 'unreachable' ? UNCONFIRMABLE : null;
}

export function findingOf(survey: Survey, situation: Situation): Finding {
  const status = statusOf(survey, situation);
  const isUnplugged =
    situation.southbound === 'connected' &&
    status.state === 'applied' &&
    status.lagging.length === 0;
  return {
    status,
    share: affectedBy(survey) === 0 ? 'none' : isUnplugged ? 'unplugged' : 'held',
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

  const placements = placementsOf(survey, situation);
  if (placements.length > 0) return confirmationOf(placements, survey, situation);
  return affectedBy(survey) === 0
    ? at('applied', 'OVN is up to date. No interface depends on this yet.')
    : at('applied', 'In OVN. No interface that it affects is plugged into a chassis.');
}

function affectedBy({ interfaces, counted }: Survey): number {
  return interfaces.length + counted.count;
}

function placementsOf({ interfaces, counted }: Survey, situation: Situation): Held[] {
  const held: Held[] = [];
  const add = (placement: Placement | undefined, count: number): void => {
    if (placement) held.push({ count, ...placement });
  };
  for (const id of interfaces) add(situation.placementOf(id), 1);
  for (const [seat, count] of counted.seats) add(situation.placementAt(seat), count);
  return held;
}

function confirmationOf(placements: Held[], survey: Survey, situation: Situation): Status {
  // A number above the newest issued dates from before the northbound database was replaced.
  // Zero is what a chassis says before it has confirmed anything.
  const covers = (sequence: number): boolean =>
    Math.max(survey.sequence, 1) <= sequence && sequence <= situation.issued;
  const behind = placements.filter(
    ({ sequence, isUp }) => !(isUp && covers(sequence) && covers(situation.translated)),
  );
  const lagging = namesOf(behind);
  const isLagging = new Set(lagging);
  const confirmed = namesOf(placements.filter(({ chassis }) => !isLagging.has(chassis)));
  if (lagging.length > 0) {
    const reason = `In OVN, and waiting for chassis ${lagging.join(', ')} to confirm.`;
    return { state: 'applied', reason, confirmed, lagging };
  }
  const affected = affectedBy(survey);
  const unplugged = placements.reduce((rest, { count }) => rest - count, affected);
  const caveat = unplugged > 0 ? ` No chassis holds ${unplugged} of the ${affected}.` : '';
  const reason = `Confirmed by every chassis that holds an affected interface.${caveat}`;
  return { state: 'enforced', reason, confirmed, lagging };
}

function namesOf(placements: readonly Placement[]): string[] {
  return [...new Set(placements.map(({ chassis }) => chassis))].sort();
}
