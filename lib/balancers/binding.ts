import { quoted } from '@/lib/policy/parsed';
import { storedPrefix } from '@/lib/policy/prefix';

import { cidrAt } from './annotations';
import { dangling, type Place, refuse, within } from './fault';
import { type Binding, keyOf, placeIn, qualified } from './kinds';
import { keysOf } from './selector';
import { everyTarget, familiesOf, namedTargets, serviceNamed } from './targets';
import type { Context, Destination, Need, Plan, Source } from './types';

type Rule = NonNullable<Binding['spec']['networking']>['ingress'][number];

const ALL_TCP: Rule['ports'] = [{ protocol: 'TCP' }];

/** A hand-written binding has no balancer here. Its needs join those of the balancers. */
export function planBinding(context: Context, binding: Binding): Plan {
  const service = qualified(binding, binding.spec.serviceRef.name);
  const rules = binding.spec.networking?.ingress ?? [];
  const size = rules.reduce((sum, { from, ports }) => sum + from.length * (ports.length || 1), 0);
  if (size > context.mostRules) {
    const message = `the limit is ${context.mostRules} pairs of source and port for one binding`;
    refuse(placeIn(binding, 'spec', 'networking'), message);
  }

  const needs: Need[] = [];
  for (const [index, { from, ports }] of rules.entries()) {
    const rule = placeIn(binding, 'spec', 'networking', 'ingress', index);
    const sources = from.map((peer, at) => sourceOf(peer, within(rule, 'from', at)));
    for (const [at, entry] of (ports.length > 0 ? ports : ALL_TCP).entries()) {
      const place = within(rule, 'ports', at);
      const protocol = entry.protocol === 'UDP' ? 'udp' : 'tcp';
      const destinations = destinationsOf(context, binding, entry.port, place);
      for (const source of sources) {
        for (const destination of reachedFrom(source, destinations)) {
          needs.push({ ...destination, source, protocol, service, purpose: 'binding', place });
        }
      }
    }
  }
  return { balancer: undefined, needs };
}

function sourceOf({ securityGroup, ipBlock }: Rule['from'][number], place: Place): Source {
  if (securityGroup && !ipBlock) return { group: { ...place, value: securityGroup.groupID } };
  if (ipBlock && !securityGroup) return { cidr: cidrAt(place, ipBlock.cidr) };
  return refuse(place, 'needs either a securityGroup or an ipBlock');
}

/** A prefix has a family of its own. The nodes take it, and pods of the other family do not. */
function reachedFrom(source: Source, destinations: Destination[]): Destination[] {
  if (source === 'balancer' || !('cidr' in source)) return destinations;
  const { family } = storedPrefix(source.cidr);
  return destinations.flatMap((destination) =>
    !destination.pods || destination.family === family ? { ...destination, family } : [],
  );
}

function destinationsOf(
  context: Context,
  binding: Binding,
  port: number | string | undefined,
  place: Place,
): Destination[] {
  const { serviceRef, ipAddressType, targetType } = binding.spec;
  const name = qualified(binding, serviceRef.name);
  if ((targetType ?? context.settings.default_target_type) === 'instance') {
    if (typeof port === 'string') refuse(place, 'a named port needs the target type ip');
    const stated = ipAddressType && [ipAddressType === 'ipv6' ? (6 as const) : (4 as const)];
    const families = stated ?? familiesOf(context.services.get(name));
    const { nodeSelector: value } = binding.spec;
    const selects = value && keysOf(value).length > 0;
    const nodeSelector = selects
      ? { ...placeIn(binding, 'spec', 'nodeSelector'), value }
      : undefined;
    return families.map((family) => ({ family, port: port ?? null, nodeSelector }));
  }
  const service = serviceNamed(context, name, placeIn(binding, 'spec', 'serviceRef'));
  if (!service) return [];
  if (typeof port !== 'string') return everyTarget(context, service, 'ip', port ?? null);
  const named = service.spec.ports.find(({ targetPort }) => targetPort === port);
  if (named) return namedTargets(context, service, named, place);
  context.notify(
    dangling(place, `no port of ${keyOf(service)} has the targetPort ${quoted(port)}`),
  );
  return [];
}
