// An ACL can name one Port_Group, and OVN 22.03 has no `pass`. So a policy is written once for each set
// of ports that the same earlier policies may pass, with those passes taken out of its rules.
import { appliesTo, type OperatorPolicy, type Quarantine } from '@/lib/policy/operator/policy';
import type { Direction, OperatorRule } from '@/lib/policy/rule';

import { PRIORITY } from '../acl';
import type { PolicedPort } from '../policed-port';

/** What a Port_Group holds ACLs for. Equal sets have equal JSON. */
export type PortSetSpec =
  | { kind: 'rules'; policyId: string | null; earlierPassers: string[]; passers: string[] }
  | { kind: 'stateless-replies'; policyIds: string[] }
  | { kind: 'housekeeping' }
  | { kind: 'quarantine'; port: string };

export interface PortSet {
  readonly key: string;
  readonly spec: PortSetSpec;
  readonly quarantine?: Quarantine;
}

/** Always there and always full, so that a policy for all projects moves no port. */
export const EVERY_PORT = portSet({
  kind: 'rules',
  policyId: null,
  earlierPassers: [],
  passers: [],
});

/** Says which sets a port is in, and which policies a set holds. */
export class PortSets {
  /** For each policy, the earlier ones that have a `pass` and do not apply everywhere. */
  private readonly earlierPassers = new Map<OperatorPolicy, OperatorPolicy[]>();
  /** Those that are not simply written on `EVERY_PORT`. */
  private readonly placed: OperatorPolicy[];

  private readonly priorities = new Map<OperatorRule, number>();

  constructor(readonly policies: readonly OperatorPolicy[]) {
    const passers: OperatorPolicy[] = [];
    for (const policy of policies) {
      const mayMeet = ({ projectId }: OperatorPolicy): boolean =>
        projectId === null || policy.projectId === null || projectId === policy.projectId;
      this.earlierPassers.set(policy, passers.filter(mayMeet));
      if (isScoped(policy) && policy.rules.some(({ action }) => action === 'pass'))
        passers.push(policy);
    }
    const next = {
      ingress: PRIORITY.firstOperatorRule,
      egress: PRIORITY.firstOperatorRule,
    } as Record<Direction, number>;
    for (const rule of policies.flatMap(({ rules }) => rules)) {
      if (next[rule.direction] < PRIORITY.lastOperatorRule)
        throw new RangeError('too many operator rules');
      this.priorities.set(rule, next[rule.direction]);
      next[rule.direction] -= 1;
    }
    this.placed = policies.filter(
      (policy) => isScoped(policy) || this.passersBefore(policy).length > 0,
    );
  }

  /** While it stays the same, so do the sets of every port that is not `unusual`. */
  get layout(): string {
    const scopes = this.placed.map((policy) => [
      this.setOf(policy, () => false).key,
      policy.projectId,
      policy.groupIds,
    ]);
    return JSON.stringify(scopes);
  }

  /** Beside `EVERY_PORT`. */
  of(port: PolicedPort): PortSet[] {
    const { quarantine } = port;
    if (quarantine) return [{ ...portSet({ kind: 'quarantine', port: port.uuid }), quarantine }];
    const applies = (policy: OperatorPolicy): boolean => appliesTo(policy, port);
    const sets = this.placed.filter(applies).map((policy) => this.setOf(policy, applies));
    if (this.binds(port)) {
      const policyIds = this.policies
        .filter(isScoped)
        .filter(applies)
        .map(({ id }) => id);
      if (port.isStateless) sets.push(portSet({ kind: 'stateless-replies', policyIds }));
      if (port.isOpen) sets.push(portSet({ kind: 'housekeeping' }));
    }
    return [...new Map(sets.map((set) => [set.key, set])).values()];
  }

  priorityOf(rule: OperatorRule): number {
    return this.priorities.get(rule) as number;
  }

  binds(port: PolicedPort): boolean {
    return !!port.quarantine || this.policies.some((policy) => appliesTo(policy, port));
  }

  /** The policies whose rules the set holds, and all those whose `pass` counts there, in order. */
  policiesOf(
    spec: Extract<PortSetSpec, { kind: 'rules' }>,
  ): Record<'own' | 'counting', OperatorPolicy[]> {
    const applies = ({ id }: OperatorPolicy): boolean => spec.passers.includes(id);
    const { key } = portSet(spec);
    const own = this.policies.filter(
      (policy) =>
        (isScoped(policy) ? policy.id : null) === spec.policyId &&
        this.setOf(policy, applies).key === key,
    );
    const counting = this.policies.filter(
      (policy) => !isScoped(policy) || applies(policy) || own.includes(policy),
    );
    return { own, counting };
  }

  /** Those that apply to the ports of a set of stateless replies. */
  applying(policyIds: readonly string[]): OperatorPolicy[] {
    return this.policies.filter((policy) => !isScoped(policy) || policyIds.includes(policy.id));
  }

  private setOf(policy: OperatorPolicy, applies: (policy: OperatorPolicy) => boolean): PortSet {
    const earlier = this.passersBefore(policy);
    return portSet({
      kind: 'rules',
      policyId: isScoped(policy) ? policy.id : null,
      earlierPassers: earlier.map(({ id }) => id),
      passers: earlier.filter(applies).map(({ id }) => id),
    });
  }

  private passersBefore(policy: OperatorPolicy): OperatorPolicy[] {
    return this.earlierPassers.get(policy) ?? [];
  }
}

/** Its sets depend on whether any policy applies to it. */
export function isUnusual({ isOpen, isStateless }: PolicedPort): boolean {
  return isOpen || isStateless;
}

export function isScoped({ projectId, groupIds }: OperatorPolicy): boolean {
  return projectId !== null || groupIds !== null;
}

function portSet(spec: PortSetSpec): PortSet {
  return { key: JSON.stringify(spec), spec };
}

/** As many as OVN has priorities for, whatever the limit is set to. */
export const MOST_OPERATOR_RULES = PRIORITY.firstOperatorRule - PRIORITY.lastOperatorRule;
