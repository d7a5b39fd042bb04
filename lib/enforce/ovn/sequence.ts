import { randomInt } from 'node:crypto';

/** A leap of `nb_cfg` by this much says that lower numbers may be from before a wipe or a restore. */
export const SEQUENCE_LEAP = 1000;

const SCATTER = 1_000_000_000;

/** OVN counts in 64 bits. Just past this, adding one to a double leaves it as it was. */
const HIGHEST_COUNTABLE = 9e15;

export function isCountable(sequence: number): boolean {
  return Math.abs(sequence) <= HIGHEST_COUNTABLE;
}

/**
 * An `nb_cfg` to count on from, which no chassis holds from a history that was lost: the time in
 * microseconds. No count keeps up with that, OVN's 64 bits hold it, and a double does until 2255.
 * A clock that is wrong does no harm, since a number above the newest issued confirms nothing.
 */
export function leapPast(highestKnown: number): number {
  const [now, least] = [Date.now() * 1000, highestKnown + SEQUENCE_LEAP];
  // With the clock behind, two leaps from one restored copy must still not land together.
  return now >= least ? now : least + randomInt(SCATTER);
}
