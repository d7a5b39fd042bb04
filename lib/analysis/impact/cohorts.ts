import type { PortRules } from '@/lib/compile/ovn/owners';

/** What decides an interface's traffic. Absent when it does not exist, or is shut. */
export interface Setup {
  groupIds: readonly string[];
  /** False in monitor mode too. */
  portSecurity: boolean;
  isMonitored?: true;
  /** The forensic sources of its quarantine. */
  quarantine?: readonly string[];
  /** Operator rules do not reach it: it is left to its owner, or no switch can filter it. */
  isBeyondPolicies?: true;
}

/** Interfaces that a change meets alike. */
export interface Cohort {
  projectId: string;
  before: Setup | undefined;
  after: Setup | undefined;
  /** What else changes for them. */
  notes?: string[];
  /** For adopted ports, what judges their traffic besides our rules. */
  ownersRules?: PortRules;
  count: number;
  /** The first few. */
  interfaces: { id: string; name: string }[];
  /** All of them: by their ids, or as the unmoved interfaces of a combination. */
  members?: { ids: string[] } | { combination: string };
}

export type MovedPort = { id: string; name: string } & Pick<
  Cohort,
  'projectId' | 'before' | 'after'
>;

export const INTERFACES_NAMED = 5;

/** The write changed the interfaces themselves. Those of other cohorts have one setup for both moments. */
export function isMoved({ before, after }: Cohort): boolean {
  return before !== after;
}

/** A port that is adopted or released is not open to all while we leave it to its owner. */
export function changesHands({ ownersRules, before, after }: Cohort): boolean {
  const isOwners = (setup?: Setup): boolean => setup?.portSecurity === false && !setup.isMonitored;
  return !!ownersRules && (isOwners(before) || isOwners(after));
}

/** Every group that they are in, or were. */
export function groupsOf(cohorts: readonly Cohort[]): string[] {
  const setups = cohorts.flatMap(({ before, after }) => [before, after]);
  return [...new Set(setups.flatMap((setup) => setup?.groupIds ?? []))];
}

/** A group whose rules may mean something else now. */
export interface TouchedGroup {
  id: string;
  project_id: string;
}

/** The groups that come into force for them, or cease to be. */
export function joinedOrLeft({ before, after }: Cohort): string[] {
  const inForce = (setup?: Setup): readonly string[] => (setup?.portSecurity ? setup.groupIds : []);
  const [was, is] = [inForce(before), inForce(after)];
  return [...was, ...is].filter((id) => was.includes(id) !== is.includes(id));
}
