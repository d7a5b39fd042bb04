// The kinds that have no namespace. They make no balancer, but restrict those that others make.
import { z } from 'zod';

import { labels, list, name, textMap, word } from './fields';
import { labelSelector } from './selector';
import { TARGET_TYPES } from './settings';

export const DEFAULT_CLASS = 'ingressclass.kubernetes.io/is-default-class';
export const ADDRESS_TYPES = ['ipv4', 'dualstack', 'dualstack-without-public-ipv4'] as const;
export const SCHEMES = ['internal', 'internet-facing'] as const;

const ingressClass = z.object({
  kind: z.literal('IngressClass'),
  metadata: z.object({ name, annotations: textMap((key) => key === DEFAULT_CLASS) }),
  spec: z.strictObject({
    controller: word,
    parameters: z.object({ apiGroup: word.nullish(), kind: word, name: word }).nullish(),
  }),
});

/** The fields of the controller's version 3.5 that decide no rule. */
const PASSED_OVER = new Set([
  ...['loadBalancerName', 'loadBalancerAttributes', 'minimumLoadBalancerCapacity', 'tags'],
  ...['subnets', 'ipamConfiguration', 'listeners', 'sslPolicy', 'sslRedirectPort'],
  ...['wafv2AclArn', 'wafv2AclName'],
]);

function withoutPassedOver(spec: unknown): unknown {
  if (typeof spec !== 'object' || Array.isArray(spec)) return spec ?? {};
  return Object.fromEntries(Object.entries(spec ?? {}).filter(([key]) => !PASSED_OVER.has(key)));
}

// Most likely a template's variable was not set. No sources would mean everyone.
const EMPTY = 'is empty; list the sources, or leave the field out';
const sources = z.array(word, 'must be a list of sources').min(1, EMPTY).max(1000).optional();

/** Strict, since an unknown field may be a misspelt restriction, or a new one. */
const parameters = z.strictObject({
  inboundCIDRs: sources,
  prefixListsIDs: sources,
  PrefixListsIDs: sources,
  namespaceSelector: labelSelector.nullish(),
  group: z.strictObject({ name: word }).nullish(),
  scheme: z.enum(SCHEMES).nullish(),
  ipAddressType: z.enum(ADDRESS_TYPES).nullish(),
  targetType: z.enum(TARGET_TYPES).nullish(),
  certificateArn: list(z.string()),
});

const ingressClassParams = z.object({
  kind: z.literal('IngressClassParams'),
  metadata: z.object({ name }),
  spec: z.preprocess(withoutPassedOver, parameters),
});

const namespace = z.object({
  kind: z.literal('Namespace'),
  metadata: z.object({ name, labels }),
});

const node = z.object({
  kind: z.literal('Node'),
  metadata: z.object({ name, labels }),
  status: z.object({ addresses: list(z.object({ address: word })) }).nullish(),
});

export const CLUSTER_SCHEMAS = {
  IngressClass: ingressClass,
  IngressClassParams: ingressClassParams,
  Namespace: namespace,
  Node: node,
};

export type IngressClass = z.output<typeof ingressClass>;
export type ClassParams = z.output<typeof ingressClassParams>;
export type Namespace = z.output<typeof namespace>;
export type ClusterNode = z.output<typeof node>;
export type ClusterScoped = IngressClass | ClassParams | Namespace | ClusterNode;
