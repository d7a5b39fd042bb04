import { type Family, storedPrefix } from '@/lib/policy/prefix';

import { ALB_ANNOTATIONS as ALB, NLB_ANNOTATIONS as NLB, RESTRICTIONS } from './annotation-names';
import { agreed, type Annotated, flagOf, listOf, type Stated, textOf } from './annotations';
import { type Place, refuse } from './fault';
import type { BalancerPlan, Context, FrontendRule, Listener, Reference } from './types';

interface AnnotationNames {
  groups: string;
  manage: string;
  sharedGroup: string;
}

export interface Clients {
  readonly cidrs: Stated<string[]> | undefined;
  readonly prefixLists: Stated<string[]> | undefined;
}

const EVERYONE: Record<Family, string> = { 4: '0.0.0.0/0', 6: '::/0' };

/** The decision table, which is the same for both types of balancer. */
export function chooseGroups(
  { settings }: Context,
  members: readonly [Annotated, ...Annotated[]],
  names: AnnotationNames,
): Pick<BalancerPlan, 'ownGroups' | 'backend'> {
  const own = agreed(members.map((member) => listOf(member, names.groups)));
  const wantsShared = agreed(members.map((member) => flagOf(member, names.sharedGroup)));
  const isShared = settings.enable_backend_security_group && wantsShared?.value !== false;
  if (!own) return { ownGroups: [], backend: isShared ? 'shared' : 'frontend' };

  const ownGroups = references(own);
  const manage = agreed(members.map((member) => flagOf(member, names.manage)));
  if (!(manage?.value ?? settings.enable_manage_backend_security_group_rules)) {
    return { ownGroups, backend: 'none' };
  }
  if (isShared) return { ownGroups, backend: 'shared' };
  const cause = settings.enable_backend_security_group
    ? `${names.sharedGroup} is false`
    : '--enable-backend-security-group is false';
  return refuse(
    manage ?? own,
    `managing backend rules needs the backend security group, and ${cause}`,
  );
}

/** One rule for each listener and source. Only with no source at all is it open to everyone. */
export function frontendRules(
  context: Context,
  listeners: readonly (Listener & Clients)[],
  families: readonly Family[],
  place: Place,
): FrontendRule[] {
  const rules: FrontendRule[] = [];
  for (const { protocol, port, cidrs, prefixLists } of listeners) {
    const fallback = prefixLists ? [] : families.map((family) => EVERYONE[family]);
    for (const cidr of cidrs?.value ?? fallback) {
      const { family } = storedPrefix(cidr);
      if (families.includes(family)) rules.push({ protocol, port, family, from: { cidr } });
      else if (cidrs)
        context.notify({ ...cidrs, message: `${cidr} is left out: ${NOT_DUAL_STACK}` });
    }
    for (const addressGroup of prefixLists ? references(prefixLists) : []) {
      rules.push(...families.map((family) => ({ protocol, port, family, from: { addressGroup } })));
    }
    if (rules.length > context.mostRules) {
      refuse(place, `the limit is ${context.mostRules} frontend rules for one load balancer`);
    }
  }
  return rules;
}

export const NOT_DUAL_STACK = 'the load balancer is not dual-stack';

/** With groups of the user's own, the listed sources restrict nothing. They may think otherwise. */
export function noteUnusedClients(context: Context, clients: readonly Clients[]): void {
  const message = 'has no effect, since the load balancer names its own security groups';
  for (const { cidrs, prefixLists } of clients) {
    for (const stated of [cidrs, prefixLists]) if (stated) context.notify({ ...stated, message });
  }
}

/** Restrictions that the controller passes over in silence, though they were meant to hold. */
export function noteIdleRestrictions(context: Context, manifest: Annotated): void {
  const [own, foreign] = manifest.kind === 'Ingress' ? [ALB, NLB] : [NLB, ALB];
  for (const key of RESTRICTIONS) {
    const stated = textOf(manifest, foreign[key]);
    const message = `has no effect on this kind, which reads ${own[key]}`;
    if (stated) context.notify({ ...stated, message });
  }
  const groups = textOf(manifest, own.groups);
  if (groups && !listOf(manifest, own.groups)) {
    context.notify({ ...groups, message: 'is empty, so it restricts nothing' });
  }
}

function references(list: Stated<string[]>): Reference[] {
  return [...new Set(list.value)].map((value) => ({ ...list, value }));
}
