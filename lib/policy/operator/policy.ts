import type { Prefix } from '../prefix';
import { remembered } from '../remembered';
import type { Direction, OperatorRule } from '../rule';

/** Ordered rules above the security groups. Each rule's `groupId` is the policy's id. */
export interface OperatorPolicy {
  readonly id: string;
  readonly name: string;
  readonly priority: number;
  /** Null for every project. */
  readonly projectId: string | null;
  /** It applies to the members of any of these. Null for every interface. */
  readonly groupIds: readonly string[] | null;
  readonly rules: readonly OperatorRule[];
}

export interface Quarantine {
  /** The forensic sources, which may still connect to the interface. */
  readonly allow: readonly Prefix[];
}

/** An interface, or any member of some groups, as far as operator rules tell them apart. */
export interface PolicyTarget {
  readonly projectId: string;
  /** All that it is in, in monitor mode too. */
  readonly groupIds: readonly string[];
  readonly quarantine?: Quarantine;
}

/** The `groupId` of a quarantine's rules. */
export const QUARANTINE = 'quarantine';

const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

export function appliesTo({ projectId, groupIds }: OperatorPolicy, target: PolicyTarget): boolean {
  return (
    (projectId === null || projectId === target.projectId) &&
    (groupIds === null || target.groupIds.some((id) => groupIds.includes(id)))
  );
}

/** A filter's `operatorRules`. `policies` must be in order of priority. A quarantine leaves nothing for them to decide. */
export function operatorRulesFor(
  policies: readonly OperatorPolicy[],
  target: PolicyTarget,
): readonly OperatorRule[] {
  if (target.quarantine) return quarantineRules(target.quarantine);
  return policies.filter((policy) => appliesTo(policy, target)).flatMap(({ rules }) => rules);
}

/** With no forensic source the interface is shut besides, so that not even ARP passes. */
export const quarantineRules = remembered(({ allow }: Quarantine): readonly OperatorRule[] => {
  const everything = { groupId: QUARANTINE, protocol: null, selector: { kind: 'all' } } as const;
  return [
    ...allow.map((prefix, index): OperatorRule => ({
      ...everything,
      id: `${QUARANTINE}-allow-${index}`,
      action: 'allow',
      direction: 'ingress',
      family: prefix.family,
      remote: { kind: 'prefix', prefix },
    })),
    ...DIRECTIONS.flatMap((direction) =>
      ([4, 6] as const).map((family): OperatorRule => ({
        ...everything,
        id: `${QUARANTINE}-${direction}-${family}`,
        action: 'deny',
        direction,
        family,
        remote: { kind: 'anywhere' },
      })),
    ),
  ];
});

/** Such an interface is treated as one whose admin state is down. */
export function isShutBy(quarantine: Quarantine | undefined): boolean {
  return quarantine?.allow.length === 0;
}

/**
 * The port groups and address groups that the policies name. A project may know those of the policies that
 * bind it: its own packets would tell, and no answer about its traffic could do without them.
 */
export function disclosedBy(policies: readonly OperatorPolicy[]): Set<string> {
  const ids = new Set<string>();
  for (const { selector, remote } of policies.flatMap(({ rules }) => rules)) {
    if (selector.kind === 'ports' && selector.portGroupId) ids.add(selector.portGroupId);
    if (remote.kind === 'address-group') ids.add(remote.id);
  }
  return ids;
}
