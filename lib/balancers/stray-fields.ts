import { z } from 'zod';

// Fields that decide no rule are passed over. But a list of sources that is misspelt, or indented
// one step too little, would be passed over too, and leave the balancer open to everyone.

const TOP = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);
const METADATA = new Set([
  ...['name', 'generateName', 'namespace', 'uid', 'selfLink', 'clusterName'],
  ...['resourceVersion', 'generation', 'creationTimestamp', 'managedFields'],
  ...['deletionTimestamp', 'deletionGracePeriodSeconds', 'finalizers', 'ownerReferences'],
  ...['labels', 'annotations'],
]);

/** Kubernetes keeps adding to `spec`, so there only what looks like a restriction is a stray. */
function belongsInSpec(key: string): boolean {
  if (key === 'loadBalancerSourceRanges' || key === 'ingressClassName') return true;
  return !/source.?range|ingress.?class|annotation|\//i.test(key);
}

function fields(belongs: (key: string) => boolean): z.ZodType {
  return z.unknown().superRefine((value, context) => {
    if (typeof value !== 'object' || value === null) return;
    const message = 'is not a known field; check its spelling and its indentation';
    for (const key of Object.keys(value)) {
      if (!belongs(key)) context.addIssue({ code: 'custom', path: [key], message });
    }
  });
}

/** For the kinds that say who may connect. */
export const withoutStrayFields: z.ZodType = fields((key) => TOP.has(key)).pipe(
  z.looseObject({
    metadata: fields((key) => METADATA.has(key)).optional(),
    spec: fields(belongsInSpec).optional(),
  }),
);
