import type { Write } from '@/lib/model/context';
import { createOperatorPolicy } from '@/lib/resources/operator-policies/write';

import { port, SampleBuilder } from './sample-builder';

/** All from the ranges that are kept for documentation. */
const HOSTILE = ['203.0.113.128/27', '203.0.113.199', '203.0.113.224/28', '2001:db8:bad::/48'];
const FAMILIES = ['IPv4', 'IPv6'];

export async function samplePolicies(write: Write, paymentsId: string): Promise<void> {
  const hostile = await new SampleBuilder(write, write.actor.projectId).addressGroup(
    'hostile',
    HOSTILE,
    'Sources of card testing, from the fraud team',
  );
  await createOperatorPolicy(write, {
    name: 'block-list',
    description: 'Keeps known attackers from the payment gateway',
    priority: 100,
    project_id: paymentsId,
    security_group: 'web',
    rules: ['ingress', 'egress'].flatMap((direction) =>
      FAMILIES.map((ethertype) => ({
        action: 'deny',
        direction,
        ethertype,
        remote_address_group_id: hostile,
      })),
    ),
  });

  const mail = { direction: 'egress', protocol: 'tcp', ...port(465) };
  await createOperatorPolicy(write, {
    name: 'baseline',
    description: 'Every database is monitored, and none sends mail to the outside',
    priority: 200,
    project_id: null,
    security_group: 'database',
    rules: [
      {
        action: 'allow',
        direction: 'ingress',
        protocol: 'tcp',
        ...port(9399),
        remote_ip_prefix: '10.9.0.0/24',
        description: 'Monitoring',
      },
      { action: 'pass', ...mail, remote_ip_prefix: '10.0.0.0/8', description: 'Our own relays' },
      ...FAMILIES.map((ethertype) => ({ action: 'deny', ...mail, ethertype })),
    ],
  });
}
