import { type Client, ingress } from '../support/client';

/** One way for a project to depend on a shareable object. */
export interface Use {
  title: string;
  kind: string;
  /** The collection of the dependent object. */
  by: string;
  /** The refusals: of deleting the object in use, and of using one that is not there. */
  inUse: string;
  notFound: string;
  /** Makes what the dependent object stands on, and gives the attributes to create it with. */
  prepare(user: Client, id: string): Promise<object>;
}

function inRule(column: string): Pick<Use, 'by' | 'prepare'> {
  return {
    by: 'security_group_rule',
    prepare: async (user, id) =>
      ingress((await user.create('security_group')).id, { [column]: id }),
  };
}

function refusals(noun: string) {
  return { inUse: `409 ${noun}InUse`, notFound: `404 ${noun}NotFound` };
}

export const USES: Use[] = [
  {
    title: 'a port group in a rule',
    kind: 'port_group',
    ...refusals('PortGroup'),
    ...inRule('port_group_id'),
  },
  {
    title: 'an address group in a rule',
    kind: 'address_group',
    ...refusals('AddressGroup'),
    ...inRule('remote_address_group_id'),
  },
  {
    title: 'a security group in a rule',
    kind: 'security_group',
    ...refusals('SecurityGroup'),
    ...inRule('remote_group_id'),
  },
  {
    title: 'a security group on an interface',
    kind: 'security_group',
    ...refusals('SecurityGroup'),
    by: 'port',
    prepare: async (user, id) => ({
      network_id: (await user.create('network')).id,
      security_groups: [id],
    }),
  },
];
