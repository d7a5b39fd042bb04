import { randomInt } from 'node:crypto';

/** A leap of `nb_cfg` by this much says that lower numbers may be from before a wipe or a restore. */
export const SEQUENCE_LEAP = 1000;

/** Two leaps from one restored copy must not land together. */
const SCATTER = 100_000;

/** The count could get this far ahead before we next look. */
export const REACH = 1_000_000;

/**
 * Ten releases of OVN cut a confirmed `nb_cfg` to 32 bits with a sign. The count starts again below
 * that, leaving room to go on while it waits for a safe moment.
 */
export const HIGHEST_SEQUENCE = 2 ** 31 - 2 ** 24;

export function isInRange(sequence: number): boolean {
  return sequence >= 0 && sequence <= HIGHEST_SEQUENCE;
}

/** OVN counts in 64 bits. Just past this, adding one to a double leaves it as it was. */
export function isCountable(sequence: number): boolean {
  return Math.abs(sequence) <= 9e15;
}

/**
 * An `nb_cfg` above `start` to count on from. Each reported number is then either below it, and
 * confirms nothing new, or out of its reach.
 */
export function leapFrom(start: number, reported: readonly number[]): number {
  const stride = SEQUENCE_LEAP + randomInt(SCATTER);
  let next = start + stride;
  for (const number of reported.toSorted((a, b) => a - b)) {
    if (number <= next + REACH) next = Math.max(next, number + stride);
  }
  return next;
}
