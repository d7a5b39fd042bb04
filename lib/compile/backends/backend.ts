import type { Rule } from '@/lib/policy/rule';

export const BACKEND_NAMES = ['ovn', 'bridge', 'rack-switch'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

export interface Capabilities {
  /** It lets replies back, as a stateful group needs. */
  readonly tracksConnections: boolean;
  /** It can pin an address pair that has a MAC of its own. */
  readonly pinsOtherMacs: boolean;
  /** It can pin an interface that has no address. */
  readonly pinsWithoutAddress: boolean;
  /** It passes a guest's own VLAN tags. */
  readonly passesVlanTags: boolean;
}

/** A rule with all that its cost depends on. */
export interface SizedRule extends Rule {
  /**
   * The entries of its remote in its family, before any are merged. So no deletion raises the count,
   * and a cost tells nobody which addresses are neighbours.
   */
  readonly remotes: number;
  readonly isStateful: boolean;
}

/** Those of a group's members that are on one network, and with an agent on one host. */
export interface Members {
  readonly networkId: string;
  readonly hostId: string | null;
  readonly count: number;
}

/** What a group takes of something that a switch has only so much of. Amounts at one place add up. */
export interface Load {
  /** A project's quota limits its `flows`, and `MOST_CONJUNCTIONS` its `conjunctions`. */
  readonly meter: 'flows' | 'conjunctions';
  readonly place: string;
  readonly amount: number;
}

/**
 * Open vSwitch takes under 4,096 conjunctions on one flow. Past that ovn-controller loses the flow,
 * and still confirms.
 */
export const MOST_CONJUNCTIONS = 4000;

/** What a policy is compiled for. Nothing else knows what it can do, what that costs, and where it ends. */
export interface Backend {
  readonly capabilities: Capabilities;
  /** Once a group has so many members, one more on a network that has some adds no load. */
  readonly mostMembers: number;
  /** For the rules of one group. It errs high. */
  loadsOf(rules: readonly SizedRule[], members: readonly Members[]): Load[];
  /**
   * For the rules of one interface, a sentence if they are more than it may be given. A write that
   * only narrows is held to no more than what keeps the interface from being shut.
   */
  whyTooLarge?(rules: readonly SizedRule[], mayWiden: boolean): string | undefined;
}
