import { z } from 'zod';

import { FIRST_PORT, LAST_PORT } from '@/lib/policy/port-set';
import { parseAddress } from '@/lib/policy/prefix';

import { isOfInterest } from './annotation-names';
import { CLUSTER_SCHEMAS, type ClusterScoped } from './cluster-kinds';
import type { Place } from './fault';
import { list, name, textMap, word } from './fields';
import { labelSelector } from './selector';

// These keep only the fields that decide a rule, so `status` and the like never count as a change.

export const SERVICE_LABEL = 'kubernetes.io/service-name';

const NOT_A_PORT = `must be a port from ${FIRST_PORT} to ${LAST_PORT}`;

const port = z.int(NOT_A_PORT).min(FIRST_PORT, NOT_A_PORT).max(LAST_PORT, NOT_A_PORT);
const portOrName = z.union([port, word.min(1)], `${NOT_A_PORT}, or a port's name`);

const address = z.string().refine(parseAddress, 'must be an IP address');

const annotations = textMap(isOfInterest);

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
    nodeSelector: labelSelector.nullish(),
  }),
});

export const SCHEMAS = {
  Ingress: ingress,
  Service: service,
  EndpointSlice: endpointSlice,
  TargetGroupBinding: binding,
  ...CLUSTER_SCHEMAS,
};

/** `params` names the IngressClassParams of its class, and their group, which decides its stack. */
export type Ingress = z.output<typeof ingress> & { params?: { name: string; group?: string } };
export type Service = z.output<typeof service>;
export type ServicePort = z.output<typeof servicePort>;
export type EndpointSlice = z.output<typeof endpointSlice>;
export type Binding = z.output<typeof binding>;
type Namespaced = Ingress | Service | EndpointSlice | Binding;
export type Manifest = Namespaced | ClusterScoped;

export function isClusterScoped(manifest: Manifest): manifest is ClusterScoped {
  return manifest.kind in CLUSTER_SCHEMAS;
}

/** `namespace/name`, of the manifest itself or of a neighbour that it names. */
export function qualified({ metadata }: Namespaced, neighbour = metadata.name): string {
  return `${metadata.namespace}/${neighbour}`;
}

export function keyOf(manifest: Manifest): string {
  return `${manifest.kind} ${isClusterScoped(manifest) ? manifest.metadata.name : qualified(manifest)}`;
}

export function placeIn(manifest: Manifest, ...path: Place['path']): Place {
  return { manifest: keyOf(manifest), path };
}
