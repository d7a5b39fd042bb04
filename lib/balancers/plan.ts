import { groupBy } from '@/lib/policy/group-by';
import { formatRanges, hasPort, countPorts, LAST_PORT } from '@/lib/policy/port-set';

import { planBinding } from './binding';
import { indexClasses } from './classes';
import { refuse } from './fault';
import { groupOf, planIngresses } from './ingress';
import { routesOf } from './ingress-backends';
import {
  type Ingress,
  isClusterScoped,
  keyOf,
  type Manifest,
  placeIn,
  qualified,
  SERVICE_LABEL,
} from './kinds';
import { isNlb, planService } from './service';
import { fixedRangesOf } from './settings';
import type { Context, Need, Plan } from './types';

/**
 * Names the unit that is planned together: a balancer or a binding. A manifest that only
 * describes backends belongs to none.
 */
export function stackOf(manifest: Manifest): string | undefined {
  if (manifest.kind === 'EndpointSlice' || isClusterScoped(manifest)) return undefined;
  if (manifest.kind === 'Service' && !isNlb(manifest)) return undefined;
  const group = manifest.kind === 'Ingress' && groupOf(manifest);
  return group ? `Ingress group ${group}` : keyOf(manifest);
}

/** The Services that a manifest routes to or describes. When one changes, so may its stack. */
export function servicesOf(manifest: Manifest): string[] {
  if (isClusterScoped(manifest)) return [];
  switch (manifest.kind) {
    case 'Ingress':
      return [...new Set(routesOf(manifest).map(({ service }) => service))];
    case 'Service':
      return [qualified(manifest)];
    case 'EndpointSlice':
      return [qualified(manifest, manifest.metadata.labels[SERVICE_LABEL])];
    case 'TargetGroupBinding':
      return [qualified(manifest, manifest.spec.serviceRef.name)];
  }
}

export function indexBackends(
  manifests: readonly Manifest[],
): Pick<Context, 'services' | 'slices' | 'params'> {
  const services = manifests.filter((manifest) => manifest.kind === 'Service');
  const slices = manifests.filter((manifest) => manifest.kind === 'EndpointSlice');
  return {
    services: new Map(services.map((service) => [qualified(service), service])),
    params: indexClasses(manifests).params,
    slices: groupBy(slices, (slice) => servicesOf(slice).join()),
  };
}

/** Plans one stack from all its members, or throws a `Fault`. */
export function planStack(context: Context, members: readonly [Manifest, ...Manifest[]]): Plan {
  const plan = planByKind(context, members);
  const ports = new Set(plan.needs.map(({ protocol, port }) => `${protocol} ${port}`));
  if (ports.size > context.mostRules) {
    const message = `the limit is ${context.mostRules} backend ports for one load balancer`;
    refuse(placeIn(members[0], 'spec'), message);
  }
  if (context.settings.backend_port_mode === 'fixed') requireWithinFixed(context, plan.needs);
  return plan;
}

function planByKind(context: Context, members: readonly [Manifest, ...Manifest[]]): Plan {
  const [first] = members;
  if (first.kind === 'Service') return planService(context, first);
  if (first.kind === 'TargetGroupBinding') return planBinding(context, first);
  return planIngresses(context, members as readonly [Ingress, ...Ingress[]]);
}

function requireWithinFixed({ settings }: Context, needs: readonly Need[]): void {
  const ranges = fixedRangesOf(settings);
  for (const { source, port, service, purpose, place } of needs) {
    const isFromPrefix = source !== 'balancer' && 'cidr' in source;
    if (isFromPrefix || countPorts(ranges) === LAST_PORT) continue;
    if (port !== null && hasPort(ranges, port)) continue;
    const what =
      port === null ? 'every port' : `${purpose === 'health' ? 'health ' : ''}port ${port}`;
    const message = `Service ${service} needs ${what}, outside --backend-traffic-port-ranges (${formatRanges(ranges)})`;
    refuse(place, message);
  }
}
