import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { isPort } from '@/lib/policy/port-set';
import { type Family, formatAddress, storedPrefix } from '@/lib/policy/prefix';
import { familyOf } from '@/lib/policy/rule';

import type { Stated } from './annotations';
import { dangling, type Place, refuse } from './fault';
import { type EndpointSlice, keyOf, qualified, type Service, type ServicePort } from './kinds';
import type { Selector } from './selector';
import type { TargetType } from './settings';
import type { Context, Destination, Need, Purpose, Transport } from './types';

/** One port of a Service, as a balancer uses it. */
export interface Backend {
  readonly service: Service;
  readonly port: ServicePort;
  readonly protocol: Transport;
  readonly targetType: TargetType;
  /** `traffic-port`, a number, or the name of one of the Service's ports. */
  readonly healthPort: Stated<string> | undefined;
  readonly nodeLabels: Stated<string> | undefined;
  readonly place: Place;
}

export function serviceNamed(context: Context, name: string, place: Place): Service | undefined {
  const service = context.services.get(name);
  const cause = `Service ${name} is neither in this file nor in the cluster`;
  if (!service) context.notify(dangling(place, cause));
  return service;
}

/** Reads `key=value,key=value`. Without entries it selects every node. */
function nodeSelectorOf(stated: Stated<string> | undefined): Stated<Selector> | undefined {
  const entries =
    stated?.value
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean) ?? [];
  if (!stated || entries.length === 0) return undefined;
  const pairs = entries.map((entry) => {
    const [, key, value = ''] = /^([^=]+)=(.*)$/.exec(entry) ?? [];
    return key ? [key, value] : refuse(stated, `${quoted(entry)} is not a label such as zone=a`);
  });
  return { ...stated, value: { matchLabels: Object.fromEntries(pairs), matchExpressions: [] } };
}

export function needsOf(context: Context, backend: Backend): Need[] {
  const { service, protocol, targetType, place } = backend;
  const traffic = trafficOf(context, backend);
  const healthPort = healthPortOf(backend);
  const health =
    healthPort === undefined ? traffic : everyTarget(context, service, targetType, healthPort);

  const nodeSelector = targetType === 'instance' ? nodeSelectorOf(backend.nodeLabels) : undefined;
  const need = (purpose: Purpose, protocol: Transport) => (destination: Destination) => ({
    ...destination,
    nodeSelector,
    source: 'balancer' as const,
    service: qualified(service),
    protocol,
    purpose,
    place,
  });
  if (traffic.length === 0) {
    context.notify(
      dangling(place, `no EndpointSlice lists a pod of Service ${qualified(service)}`),
    );
  }
  // Health checks are always TCP, also those of a UDP listener.
  const isCheckedApart = healthPort !== undefined || protocol === 'udp';
  return [
    ...traffic.map(need('traffic', protocol)),
    ...(isCheckedApart ? health.map(need('health', 'tcp')) : []),
  ];
}

/** The same port on the nodes, or on every pod of the Service. */
export function everyTarget(
  context: Context,
  service: Service,
  targetType: TargetType,
  port: number | null,
): Destination[] {
  if (targetType === 'ip') return slicesOf(context, service).flatMap((each) => podsOf(each, port));
  return familiesOf(service).map((family) => ({ family, port }));
}

export function familiesOf(service: Service | undefined): Family[] {
  return service?.spec.ipFamilies.length ? service.spec.ipFamilies.map(familyOf) : [4];
}

/** Each pod gives a name its own number. A slice lists it under the name of the Service's port. */
export function namedTargets(
  context: Context,
  service: Service,
  { name, targetPort }: ServicePort,
  place: Place,
): Destination[] {
  return slicesOf(context, service).flatMap((slice) => {
    const port = slice.ports.find((each) => each.name === name)?.port;
    if (port) return podsOf(slice, port);
    return refuse(
      place,
      `the pods of ${keyOf(slice)} have no port named ${quoted(`${targetPort}`)}`,
    );
  });
}

function trafficOf(context: Context, backend: Backend): Destination[] {
  const { service, port, targetType, place } = backend;
  const number = numberOf(backend, port, place);
  return typeof number === 'number'
    ? everyTarget(context, service, targetType, number)
    : namedTargets(context, service, port, place);
}

/** Undefined when the checks go to the traffic port. */
function healthPortOf(backend: Backend): number | undefined {
  const { healthPort: stated, service } = backend;
  if (!stated || stated.value === 'traffic-port') return undefined;
  const shown = quoted(stated.value);
  if (/^[\d-]*$/.test(stated.value)) {
    const number = Number(stated.value);
    return isPort(number) ? number : refuse(stated, `${shown} is not a port from 1 to 65535`);
  }
  const port = service.spec.ports.find(({ name }) => name === stated.value);
  if (!port) refuse(stated, `${keyOf(service)} has no port named ${shown}`);
  const number = numberOf(backend, port, stated);
  if (typeof number === 'number') return number;
  return refuse(stated, `port ${shown} has a named targetPort, and a health check needs a number`);
}

function numberOf(
  { service, targetType }: Backend,
  { port, nodePort, targetPort }: ServicePort,
  place: Place,
): number | string {
  if (targetType === 'ip') return targetPort ?? port;
  const message = `port ${port} of ${keyOf(service)} has no nodePort; give it one, or use the target type ip`;
  return nodePort ?? refuse(place, message);
}

function slicesOf({ slices }: Context, service: Service): EndpointSlice[] {
  return (slices.get(qualified(service)) ?? []).filter(({ endpoints }) => endpoints.length > 0);
}

/** Pods that are not ready count too: it is the health check that must reach them. */
function podsOf({ endpoints }: EndpointSlice, port: number | null): Destination[] {
  const addresses = endpoints.flatMap((endpoint) => endpoint.addresses).map(storedPrefix);
  return [...groupBy(addresses, ({ family }) => family)].map(([family, pods]) => ({
    family,
    pods: pods.map(formatAddress),
    port,
  }));
}
