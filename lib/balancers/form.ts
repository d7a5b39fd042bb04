import { z } from 'zod';

import { FIRST_PORT, LAST_PORT } from '@/lib/policy/port-set';
import { formatPrefix, parsePrefix } from '@/lib/policy/prefix';

import { NLB_ANNOTATIONS as NLB } from './annotation-names';
import type { Service } from './kinds';
import { NLB_CLASS } from './service';

/** The namespace of the Services that stand for forms. */
const NAMESPACE = 'portcullis';

const NOT_A_PORT = `must be a port from ${FIRST_PORT} to ${LAST_PORT}`;
const port = z.int(NOT_A_PORT).min(FIRST_PORT, NOT_A_PORT).max(LAST_PORT, NOT_A_PORT);

const source = z.string().transform((text, context) => {
  const prefix = parsePrefix(text);
  if (prefix) return formatPrefix(prefix);
  context.addIssue({ code: 'custom', message: 'must be an address or a prefix' });
  return z.NEVER;
});

const listener = z.strictObject({
  protocol: z.enum(['tcp', 'udp']).default('tcp'),
  port,
  node_port: port,
});

/** A balancer in front of the nodes, for those who have no manifests. */
export const balancerForm = z
  .strictObject({
    name: z
      .string()
      .regex(/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/, 'must be up to 63 of a-z, 0-9 and "-"'),
    listeners: z.array(listener).min(1, 'must list at least one').max(50),
    health_port: port.nullable().default(null).describe('By default, each node port'),
    sources: z.array(source).max(500).default([]).describe('0.0.0.0/0 is everyone'),
    security_groups: z
      .array(z.string().regex(/^[^,]{1,255}$/, 'must be an id, or a name without a comma'))
      .max(50)
      .default([])
      .describe('In place of sources and a generated frontend group'),
    manage_backend_security_group_rules: z.boolean().optional(),
    enable_backend_security_group: z.boolean().default(true),
  })
  .refine((form) => form.sources.length > 0 !== form.security_groups.length > 0, {
    path: ['sources'],
    message: 'give either sources or security_groups; 0.0.0.0/0 is everyone',
  });

export type BalancerForm = z.output<typeof balancerForm>;

/** A form is planned as the Service that says the same, so both obey the same rules. */
export function serviceOfForm(form: BalancerForm): Service {
  const stated = {
    [NLB.targetType]: 'instance',
    [NLB.addressType]: form.sources.some((cidr) => cidr.includes(':')) ? 'dualstack' : 'ipv4',
    [NLB.groups]: form.security_groups.join() || undefined,
    [NLB.sharedGroup]: form.enable_backend_security_group,
    [NLB.manage]: form.manage_backend_security_group_rules,
    [NLB.healthPort]: form.health_port ?? undefined,
  };
  const annotations = Object.fromEntries(
    Object.entries(stated).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, `${value}`]],
    ),
  );
  return {
    kind: 'Service',
    metadata: { name: form.name, namespace: NAMESPACE, uid: '', annotations },
    spec: {
      loadBalancerClass: NLB_CLASS,
      loadBalancerSourceRanges: form.sources,
      ipFamilies: [],
      ports: form.listeners.map(({ protocol, port, node_port }) => ({
        name: '',
        protocol: protocol === 'udp' ? 'UDP' : 'TCP',
        port,
        nodePort: node_port,
      })),
    },
  };
}
