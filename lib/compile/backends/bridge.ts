import { SPEC_LIMITS } from '@/lib/formats/port-security';
import { groupBy } from '@/lib/policy/group-by';
import type { PortSet } from '@/lib/policy/port-set';
import { SCTP } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';

import { sumOf } from '@/lib/policy/sum-of';
import { MOST_ENTRIES } from '../director/acl';
import { type MergedRule, mergePorts } from '../merge-rules';
import { portMasks } from '../openflow/port-masks';
import { type Backend, type Load, type SizedRule } from './backend';

/** Every entry repeats its addresses, and all of them are sent to the host for each interface. */
const MOST_ADDRESSES = 200_000;

/** A plain Open vSwitch bridge, on which an agent gives each interface flows of its own. */
export const BRIDGE = {
  capabilities: {
    tracksConnections: true,
    pinsOtherMacs: false,
    pinsWithoutAddress: false,
    passesVlanTags: false,
  },
  mostMembers: Infinity,

  loadsOf(rules, members) {
    const ofOne = sumOf(mergePorts(rules), flowsOf);
    return Array.from(
      groupBy(members, ({ hostId }) => hostId),
      ([hostId, onHost]): Load => {
        const amount = ofOne * sumOf(onHost, ({ count }) => count);
        return { meter: 'flows', place: `host ${hostId}`, amount };
      },
    );
  },

  /** Counts ranges before they are merged, so that no deletion can take an interface past a limit. */
  whyTooLarge(rules, mayWiden) {
    for (const [direction, merged] of groupBy(mergePorts(rules), (rule) => rule.direction)) {
      const entries = sumOf(merged, (rule) => {
        return portListsOf(rule) * Math.ceil(rule.parts[0].remotes / SPEC_LIMITS.remotesInRule);
      });
      const addresses = sumOf(merged, (rule) => portListsOf(rule) * rule.parts[0].remotes);
      const entry = `An entry is one remote with up to ${SPEC_LIMITS.portsInRule} port ranges.`;
      if (entries > MOST_ENTRIES) {
        return `Its ${direction} rules come to ${entries} entries, and a host takes ${MOST_ENTRIES}. ${entry}`;
      }
      if (mayWiden && addresses > MOST_ADDRESSES) {
        return `The entries of its ${direction} rules list ${addresses} addresses, and a host takes ${MOST_ADDRESSES}. ${entry}`;
      }
    }
    return undefined;
  },
} satisfies Backend;

/** Rules with the same remote share its flows, however they are sent. */
function flowsOf({ parts, protocol }: MergedRule<SizedRule>): number {
  const [{ remotes, isStateful, selector }] = parts;
  if (remotes === 0 || protocol === null) return remotes;
  const sides = isStateful && protocol === SCTP ? 2 : 1;
  const services = sumOf(parts, ({ selector }) =>
    selector.kind === 'ports' ? sides * countMasks(selector.ports) : 1,
  );
  const laterFragments = isStateful && selector.kind !== 'all' ? 1 : 0;
  const conjunctions = remotes > 1 ? remotes + sumOf(parts, rangesOf) : 0;
  return services + laterFragments + conjunctions;
}

function portListsOf({ parts }: MergedRule<SizedRule>): number {
  return Math.ceil(sumOf(parts, rangesOf) / SPEC_LIMITS.portsInRule);
}

function rangesOf({ selector }: SizedRule): number {
  return selector.kind === 'ports' ? selector.ports.length : 1;
}

const countMasks = remembered((ports: PortSet) => portMasks(ports).length);
