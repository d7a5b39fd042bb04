import { type Address, hostPrefix, isPrivate, type Prefix } from './prefix';

const NARROW_LENGTH = { 4: 24, 6: 64 } as const;

/**
 * Whether an allowed address pair counts among its groups' addresses when a rule names the group
 * as its remote. Wide public pairs do not: two /1 pairs would turn that rule into "anywhere".
 */
export function countsAsGroupSource(pair: Prefix): boolean {
  return isPrivate(pair) || pair.length >= NARROW_LENGTH[pair.family];
}

/** What an interface adds to the addresses of each of its groups. */
export function groupSources(fixed: readonly Address[], pairs: readonly Prefix[]): Prefix[] {
  return [...fixed.map(hostPrefix), ...pairs.filter(countsAsGroupSource)];
}
