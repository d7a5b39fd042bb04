import { pathOf, range } from '../../support/client';
import {
  action,
  type Options,
  OWNERS,
  page,
  PREVIEWS,
  PROJECT,
  route,
  SIGNED_IN,
  WRITERS,
} from '../table';
import { next, type Side, type World } from '../world';

const FREE_STANDING = ['port_group', 'security_group', 'address_group', 'network'];
const COLLECTIONS = [...FREE_STANDING, 'security_group_rule', 'subnet', 'port'];
const EDIT = { description: 'edited' };

export async function furnish(side: Side) {
  const { has } = side;
  for (const name of COLLECTIONS) has[name] = await side.make(name);
  await side.member.changePorts('add_ports', has.port_group.id, 443);
  await addAddress(side);
  await side.member.update('port', has.port.id, { security_groups: [has.security_group.id] });
  await side.make('security_group_rule', { port_group_id: has.port_group.id });
}

async function addAddress(side: Side) {
  const { member, has } = side;
  const address = side.address();
  const path = `/v2.0/address-groups/${has.address_group.id}/add_addresses`;
  await member.ok('PUT', path, { addresses: [address] });
  return address;
}

async function addPort({ member, has }: Side) {
  const port = 1000 + next();
  await member.changePorts('add_ports', has.port_group.id, port);
  return range(port);
}

export function ruleForm(side: Side) {
  const unused = {
    portGroupId: null,
    portGroupName: '',
    icmpType: '',
    icmpCode: '',
    remote: null,
    expiry: '',
  };
  const traffic = { direction: 'ingress', protocol: 'tcp', ports: '22', families: 'IPv4' };
  return { ...unused, ...traffic, addresses: side.address(), description: '' };
}

const kept = (name: string) => (world: World) => ({ id: world.home.has[name].id });
const spare = (name: string) => async (world: World) => ({ id: (await world.home.make(name)).id });

function collectionRows(name: string) {
  const path = pathOf(name);
  const one = kept(name);
  const tagged = async (world: World) => {
    await world.home.member.ok('PUT', `${path}/${one(world).id}/tags/${world.home.secret}`);
    return { ...one(world), tag: world.home.secret };
  };
  return [
    route(`GET ${path}`, SIGNED_IN),
    route(`GET ${path}`, SIGNED_IN, ({ home }) => ({ query: `project_id=${home.projectId}` })),
    route(`POST ${path}`, OWNERS, async ({ home }) => ({
      body: { [name]: { ...(await home.draft(name)), project_id: home.projectId } },
    })),
    route(`GET ${path}/:id`, PROJECT, one),
    route(`PUT ${path}/:id`, OWNERS, (world) => ({ ...one(world), body: { [name]: EDIT } })),
    route(`DELETE ${path}/:id`, OWNERS, spare(name)),
    route(`GET ${path}/:id/tags`, PROJECT, one),
    route(`PUT ${path}/:id/tags`, OWNERS, (world) => ({ ...one(world), body: { tags: ['a'] } })),
    route(`DELETE ${path}/:id/tags`, OWNERS, one),
    route(`PUT ${path}/:id/tags/:tag`, OWNERS, (world) => ({ ...one(world), tag: next() })),
    route(`GET ${path}/:id/tags/:tag`, PROJECT, tagged),
    route(`DELETE ${path}/:id/tags/:tag`, OWNERS, tagged),
  ];
}

function editActions(
  noun: string,
  name: string,
  options: { update?: Options; remove?: Options } = {},
  more: unknown[] = [],
) {
  return [
    action(
      `update${noun}Action`,
      OWNERS,
      (world) => [kept(name)(world), EDIT, ...more],
      options.update,
    ),
    action(
      `delete${noun}Action`,
      OWNERS,
      async (world) => [await spare(name)(world)],
      options.remove,
    ),
  ];
}

export const rows = [
  ...COLLECTIONS.map(collectionRows),
  FREE_STANDING.map((name) =>
    route(`POST ${pathOf(name)}`, WRITERS, () => ({ body: { [name]: {} } })),
  ),
  route('PUT /v2.0/port-groups/:id/add_ports', OWNERS, ({ home }) => ({
    id: home.has.port_group.id,
    body: { ports: [range(1000 + next())] },
  })),
  route('PUT /v2.0/port-groups/:id/remove_ports', OWNERS, async ({ home }) => ({
    id: home.has.port_group.id,
    body: { ports: [await addPort(home)] },
  })),
  route('PUT /v2.0/address-groups/:id/add_addresses', OWNERS, ({ home }) => ({
    id: home.has.address_group.id,
    body: { addresses: [home.address()] },
  })),
  route('PUT /v2.0/address-groups/:id/replace_addresses', OWNERS, ({ home }) => ({
    id: home.has.address_group.id,
    body: { addresses: [home.address()] },
  })),
  route('PUT /v2.0/address-groups/:id/remove_addresses', OWNERS, async ({ home }) => ({
    id: home.has.address_group.id,
    body: { addresses: [await addAddress(home)] },
  })),

  ['PortGroup', 'SecurityGroup', 'AddressGroup'].map((noun) =>
    action(`create${noun}Action`, WRITERS, () => [{ name: 'plain' }]),
  ),
  action('createNetworkAction', WRITERS, () => [{ name: 'plain' }, undefined]),
  action('createSubnetAction', OWNERS, async ({ home }) => [await home.draft('subnet')]),
  action('createInterfaceAction', OWNERS, async ({ home }) => [await home.draft('port')], PREVIEWS),
  editActions('PortGroup', 'port_group', { remove: PREVIEWS }),
  editActions('SecurityGroup', 'security_group', { remove: PREVIEWS }),
  editActions('AddressGroup', 'address_group', { remove: PREVIEWS }),
  editActions('Network', 'network', { update: PREVIEWS, remove: PREVIEWS }),
  editActions('Subnet', 'subnet', {}, [undefined]),
  editActions('Interface', 'port', { update: PREVIEWS, remove: PREVIEWS }),
  action(
    'createRulesAction',
    OWNERS,
    ({ home }) => [home.has.security_group.id, ruleForm(home)],
    PREVIEWS,
  ),
  action(
    'updateRuleAction',
    OWNERS,
    ({ home }) => [{ id: home.has.security_group_rule.id }, ruleForm(home)],
    PREVIEWS,
  ),
  action(
    'deleteRuleAction',
    OWNERS,
    async (world) => [await spare('security_group_rule')(world)],
    PREVIEWS,
  ),
  action(
    'changePortsAction',
    OWNERS,
    async ({ home }) => [
      { id: home.has.port_group.id },
      [await addPort(home)],
      [range(1000 + next())],
    ],
    PREVIEWS,
  ),
  action(
    'addAddressesAction',
    OWNERS,
    ({ home }) => [{ id: home.has.address_group.id }, [home.address()]],
    PREVIEWS,
  ),
  action(
    'removeAddressesAction',
    OWNERS,
    async ({ home }) => [{ id: home.has.address_group.id }, [await addAddress(home)]],
    PREVIEWS,
  ),
  action('setTagsAction', OWNERS, ({ home }) => ['network', { id: home.has.network.id }, ['a']]),

  ...['port-groups', 'security-groups', 'address-groups', 'networks', 'interfaces'].map((list) =>
    page(`/${list}`, SIGNED_IN, undefined, ['panel=new']),
  ),
  page('/port-groups/[id]', PROJECT, kept('port_group')),
  page('/address-groups/[id]', PROJECT, kept('address_group')),
  page('/networks/[id]', PROJECT, ({ home }) => ({ id: home.has.subnet.network_id })),
  page('/security-groups/[id]', PROJECT, ({ home: { has } }) => ({
    id: has.security_group.id,
    query: `panel=rule-tags&item=${has.security_group_rule.id}`,
  })),
  page('/interfaces/[id]', PROJECT, kept('port'), ['panel=edit']),
  page('/security-groups/[id]', PROJECT, kept('security_group'), ['tab=acls', 'panel=new-rule']),
];
