import fc from 'fast-check';

import { range } from '../support/client';

const anyRule = fc
  .record({
    direction: fc.constantFrom('ingress', 'egress'),
    ports: fc.constantFrom(range(22), range([22, 80]), range([80, 5432])),
    remote_ip_prefix: fc.constantFrom(null, null, '10.7.0.0/25'),
  })
  .map(({ ports, ...rule }) => ({ ...rule, ...ports }));

const anyAcl = fc.record({
  isInward: fc.boolean(),
  isAfterBalancing: fc.boolean(),
  // Without ties, which OVN leaves undefined.
  band: fc.constantFrom(100, 900, 900, 2000),
  action: fc.constantFrom('drop', 'drop', 'reject', 'allow', 'allow-related'),
  service: fc.constantFrom('ip4', 'tcp.dst == 22', 'tcp.dst != 22', '80 <= tcp.dst <= 6000'),
  remote: fc.constantFrom('0.0.0.0/0', '$far', '$peers_ip4'),
});

/** An owner's ACLs, and the rules of a group. */
export const anyCase = fc.tuple(
  fc.array(anyAcl, { minLength: 4, maxLength: 7 }),
  fc.uniqueArray(anyRule, {
    minLength: 4,
    maxLength: 4,
    selector: (rule) => JSON.stringify(rule),
  }),
);
