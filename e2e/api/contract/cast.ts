import type { Client, Json } from '../../support/client';

/** The accounts that the suites share. The last three are members, each of another project. */
export type Cast = Record<'anonymous' | 'admin' | 'member' | 'neighbour' | 'stranger', Client>;

export const ABSENT_ID = '00000000-0000-4000-8000-000000000000';

export function idsOf(objects: Json[]): string[] {
  return objects.map(({ id }) => id);
}

/** The least that a create of each collection needs, with whatever it must stand on. */
export const MINIMAL: Record<string, (owner: Client) => Promise<object>> = {
  port_group: async () => ({}),
  security_group: async () => ({}),
  address_group: async () => ({}),
  network: async () => ({}),
  security_group_rule: async (owner) => ({
    security_group_id: (await owner.create('security_group')).id,
    direction: 'ingress',
  }),
  subnet: async (owner) => ({
    network_id: (await owner.create('network')).id,
    cidr: '10.0.0.0/24',
    ip_version: 4,
  }),
  port: async (owner) => ({ network_id: (await owner.create('network')).id }),
};

export async function createAny(owner: Client, name: string, attributes: object = {}) {
  return owner.create(name, { ...(await MINIMAL[name]!(owner)), ...attributes });
}
