import { sumOf } from '@/lib/policy/sum-of';
import { type Backend } from './backend';
import { BRIDGE } from './bridge';

/** A rule, as far as a rack switch's table has to hold it. */
export interface RuleSize {
  /** 1, or the stored entries of its port group. */
  readonly ports: number;
  /** 1, or the addresses that its remote group has in the rule's family. */
  readonly remotes: number;
}

/** An OpenFlow switch that an agent programs as it does a bridge. */
export const RACK_SWITCH: Backend = {
  ...BRIDGE,
  capabilities: {
    tracksConnections: false,
    pinsOtherMacs: true,
    pinsWithoutAddress: true,
    passesVlanTags: false,
  },
};

/** What an interface takes of the budget that an operator gives the switch. */
export function entriesOf(rules: readonly RuleSize[]): number {
  return sumOf(rules, ({ ports, remotes }) => ports * remotes);
}
