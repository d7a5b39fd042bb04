import { z } from 'zod';

export const API_VERSION = 'portcullis/v1';

/** The kinds that have a name, each with the field that refers to one and the API's word for it. */
export const NAMED_KINDS = {
  PortGroup: { field: 'portGroup', object: 'port_group' },
  AddressGroup: { field: 'addressGroup', object: 'address_group' },
  SecurityGroup: { field: 'securityGroup', object: 'security_group' },
} as const;

export type NamedKind = keyof typeof NAMED_KINDS;

export const NAMED_KIND_LIST = Object.keys(NAMED_KINDS) as NamedKind[];

export const text = z
  .string()
  .max(255, 'must have at most 255 characters')
  .refine(
    (value) => !/[\0\p{Surrogate}]/u.test(value),
    'must not hold a NUL or a broken character',
  );

const tags = z
  .array(text.regex(/^[^,]+$/, 'must not be empty or hold a comma'))
  .max(50, 'must have at most 50 tags')
  .transform((list) => [...new Set(list)].sort());

const reference = (what: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .min(1, 'must not be empty')
    .describe(`${what}: a name, project/name or an id`)
    .optional();

const prefix = z.string().max(100, 'is too long for an address');
const port = z.union([z.int(), z.string()]);
const ports = z.union([port, z.array(port)]);
const icmpNumber = z.int().min(0, 'runs from 0 to 255').max(255, 'runs from 0 to 255');

const metadata = z
  .strictObject({
    name: text.describe('Finds the object in the project'),
    id: text.min(1).optional().describe('Tells apart objects of one name, and allows a rename'),
    description: text.default(''),
    tags: tags.default([]),
  })
  .refine(({ name, id }) => name !== '' || id, { path: ['name'], error: 'must not be empty' });

export const rule = z.strictObject({
  protocol: port.describe('A name such as tcp, udp, icmp or icmpv6; a number; or any'),
  ports: ports.optional().describe('443, 8000-8080, ssh, a list of these, or all'),
  portGroup: reference('In place of ports, a port group'),
  icmpType: icmpNumber.optional(),
  icmpCode: icmpNumber.optional(),
  cidr: z
    .union([prefix, z.array(prefix)])
    .optional()
    .describe('The far end: a prefix, a list of them, or any'),
  securityGroup: reference('In place of cidr, the members of a security group'),
  addressGroup: reference('In place of cidr, an address group'),
  family: z.enum(['IPv4', 'IPv6']).optional().describe('By default, all that the protocol has'),
  description: text.default(''),
  tags: tags.default([]),
  expiresAt: z.iso
    .datetime({ offset: true, error: 'must be a time with its zone, as 2031-05-17T09:30:00Z is' })
    .optional()
    .describe('When the rule is removed'),
});

const apiVersion = z.literal(API_VERSION);

export const POLICY_SCHEMAS = {
  PortGroup: z.strictObject({
    apiVersion,
    kind: z.literal('PortGroup'),
    metadata,
    spec: z.strictObject({ ports: ports.describe('Ports, ranges and service names') }),
  }),
  AddressGroup: z.strictObject({
    apiVersion,
    kind: z.literal('AddressGroup'),
    metadata,
    spec: z.strictObject({ addresses: z.array(prefix).describe('Prefixes and addresses') }),
  }),
  SecurityGroup: z.strictObject({
    apiVersion,
    kind: z.literal('SecurityGroup'),
    metadata,
    spec: z.strictObject({
      stateful: z.boolean().default(true),
      ingress: z.array(rule).default([]).describe('All that may reach a member'),
      egress: z.array(rule).default([]).describe('All that a member may start'),
    }),
  }),
  Share: z.strictObject({
    apiVersion,
    kind: z.literal('Share'),
    spec: z.strictObject({
      portGroup: reference('The port group to share'),
      addressGroup: reference('The address group to share'),
      securityGroup: reference('The security group to share'),
      project: text.describe("The name or id of the project that may use it, or '*' for all"),
    }),
  }),
};

export type PolicyKind = keyof typeof POLICY_SCHEMAS;
export type Metadata = z.output<typeof metadata>;
export type RuleEntry = z.output<typeof rule>;
export type WrittenRule = z.input<typeof rule>;
export type WrittenManifest = z.input<(typeof POLICY_SCHEMAS)[PolicyKind]>;

export function isPolicyKind(word: unknown): word is PolicyKind {
  return typeof word === 'string' && Object.hasOwn(POLICY_SCHEMAS, word);
}
