import { z } from 'zod';

import { FIRST_PORT, LAST_PORT } from '@/lib/policy/port-set';
import { parseAddress } from '@/lib/policy/prefix';

import { isOfInterest } from './annotation-names';
import type { Place } from './fault';

// These keep only the fields that decide a rule, so `status` and the like never count as a change.

export const SERVICE_LABEL = 'kubernetes.io/service-name';

const NOT_A_PORT = `must be a port from ${FIRST_PORT} to ${LAST_PORT}`;

const name = z
  .string()
  .max(253, 'must have at most 253 characters')
  .regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'must be lower-case letters, digits, "-" and "."');
const word = z.string().max(255, 'must have at most 255 characters');
const port = z.int(NOT_A_PORT).min(FIRST_PORT, NOT_A_PORT).max(LAST_PORT, NOT_A_PORT);
const portOrName = z.union([port, word.min(1)], `${NOT_A_PORT}, or a port's name`);

const address = z.string().refine(parseAddress, 'must be an IP address');

/** Kubernetes writes an empty list as null. */
function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((given) => given ?? [], z.array(item));
}

/** People leave the quotes off `true`, a port or a JSON list. The meaning is plain all the same. */
const annotations = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((given): Record<string, string> => {
    const kept = Object.entries(given ?? {}).filter(([key]) => isOfInterest(key));
    const asText = (value: unknown): string =>
      typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
    return Object.fromEntries(kept.sort().map(([key, value]) => [key, asText(value)]));
  });

const identity = { name, namespace: name.default('default') };

const ingressBackend = z.object({
  service: z
    .object({ name, port: z.object({ number: port.optional(), name: word.optional() }) })
    .optional(),
});

const ingress = z.object({
  kind: z.literal('Ingress'),
  apiVersion: z.literal('networking.k8s.io/v1').optional(),
  metadata: z.object({ ...identity, annotations }),
  spec: z.object({
    ingressClassName: word.optional(),
    defaultBackend: ingressBackend.optional(),
    rules: list(
      z.object({
        http: z.object({ paths: list(z.object({ backend: ingressBackend })) }).optional(),
      }),
    ),
  }),
});

const servicePort = z.object({
  name: word.default(''),
  protocol: z.enum(['TCP', 'UDP', 'SCTP']).default('TCP'),
  port,
  targetPort: portOrName.optional(),
  nodePort: port.optional(),
});

const service = z.object({
  kind: z.literal('Service'),
  metadata: z.object({ ...identity, uid: word.default(''), annotations }),
  spec: z.object({
    type: word.optional(),
    ports: list(servicePort),
    ipFamilies: list(z.enum(['IPv4', 'IPv6'])),
    loadBalancerClass: word.optional(),
    loadBalancerSourceRanges: list(word),
    externalTrafficPolicy: word.optional(),
    healthCheckNodePort: port.optional(),
  }),
});

const endpointSlice = z.object({
  kind: z.literal('EndpointSlice'),
  metadata: z.object({ ...identity, labels: z.object({ [SERVICE_LABEL]: name }) }),
  endpoints: list(z.object({ addresses: z.array(address) })),
  ports: list(z.object({ name: word.default(''), port: port.nullish() })),
});

const peer = z.strictObject({
  securityGroup: z.strictObject({ groupID: word }).optional(),
  ipBlock: z.strictObject({ cidr: word }).optional(),
});

// Strict, since a misspelt `port` or `ports` would read as every port.
const bindingRule = z.strictObject({
  from: z.array(peer),
  ports: z.array(
    z.strictObject({
      protocol: z.enum(['TCP', 'UDP']).default('TCP'),
      port: portOrName.optional(),
    }),
  ),
});

const binding = z.object({
  kind: z.literal('TargetGroupBinding'),
  metadata: z.object(identity),
  spec: z.object({
    serviceRef: z.object({ name }),
    targetType: z.enum(['instance', 'ip']).optional(),
    ipAddressType: z.enum(['ipv4', 'ipv6']).optional(),
    networking: z.object({ ingress: list(bindingRule) }).nullish(),
  }),
});

export const SCHEMAS = {
  Ingress: ingress,
  Service: service,
  EndpointSlice: endpointSlice,
  TargetGroupBinding: binding,
};

export type Ingress = z.output<typeof ingress>;
export type Service = z.output<typeof service>;
export type ServicePort = z.output<typeof servicePort>;
export type EndpointSlice = z.output<typeof endpointSlice>;
export type Binding = z.output<typeof binding>;
export type Manifest = Ingress | Service | EndpointSlice | Binding;

/** `namespace/name`, of the manifest itself or of a neighbour that it names. */
export function qualified({ metadata }: Manifest, neighbour = metadata.name): string {
  return `${metadata.namespace}/${neighbour}`;
}

export function keyOf(manifest: Manifest): string {
  return `${manifest.kind} ${qualified(manifest)}`;
}

export function placeIn(manifest: Manifest, ...path: Place['path']): Place {
  return { manifest: keyOf(manifest), path };
}
