import { sheet } from '../import/support';
import { type Client, ingress, PASSWORD, pathOf, range } from '../support/client';

/** What one client knows as it picks its next call. */
export interface Scene {
  me: Client;
  /** A whole number below the bound. */
  roll(below: number): number;
  /** One of the few newest objects of a kind, mostly of the client's project. It may be gone. */
  some(kind: string): string;
  someProject(): string;
}

export interface Request {
  method: string;
  path: string;
  body?: unknown;
}

type Move = (scene: Scene) => Request;

const SHAREABLE = ['security_group', 'port_group', 'address_group', 'network'];
const KINDS = [...SHAREABLE, 'security_group_rule', 'port', 'subnet', 'rbac_policy'];

const pick = <T>({ roll }: Scene, choices: readonly T[]) => choices[roll(choices.length)]!;
const get = (path: string): Request => ({ method: 'GET', path });
const post = (path: string, body?: unknown): Request => ({ method: 'POST', path, body });
const put = (path: string, body?: unknown): Request => ({ method: 'PUT', path, body });
const create = (kind: string, attributes: object) => post(pathOf(kind), { [kind]: attributes });
const pathTo = ({ some }: Scene, kind: string) => `${pathOf(kind)}/${some(kind)}`;
const update = (scene: Scene, kind: string, attributes: object) =>
  put(pathTo(scene, kind), { [kind]: attributes });

// Values come from small ranges, so that clients often ask for the same one.
const port = ({ roll }: Scene) => range(1 + roll(8));
const address = ({ roll }: Scene) => `10.0.0.${2 + roll(12)}`;
const groups = ({ some }: Scene) => [...new Set([some('security_group'), some('security_group')])];

function rule(scene: Scene) {
  const { some } = scene;
  const ports = [port(scene), { port_group_id: some('port_group') }];
  const remotes = [
    {},
    { remote_group_id: some('security_group') },
    { remote_address_group_id: some('address_group') },
  ];
  return ingress(some('security_group'), { ...pick(scene, ports), ...pick(scene, remotes) });
}

const createRule: Move = (s) => create('security_group_rule', rule(s));
const createInterface: Move = (s) =>
  create('port', {
    network_id: s.some('network'),
    security_groups: groups(s),
    ...pick(s, [
      {},
      { fixed_ips: [{ ip_address: address(s) }] },
      { mac_address: `fa:16:3e:00:00:0${s.roll(4)}` },
    ]),
  });
const remove: Move = (s) => ({ method: 'DELETE', path: pathTo(s, pick(s, KINDS)) });

const WRITES: Move[] = [
  ...[createRule, createRule, createRule, createInterface, createInterface, remove, remove, remove],
  (s) => post(pathOf('security_group_rule'), { security_group_rules: [rule(s), rule(s)] }),
  (s) => create(pick(s, SHAREABLE), {}),
  (s) => create('subnet', { network_id: s.some('network'), cidr: '10.0.0.0/24', ip_version: 4 }),
  (s) => update(s, 'port', { security_groups: groups(s) }),
  (s) => update(s, 'port', { fixed_ips: [{ ip_address: address(s) }] }),
  (s) => update(s, pick(s, SHAREABLE), { name: `name-${s.roll(3)}` }),
  (s) =>
    put(`${pathTo(s, 'port_group')}/${pick(s, ['add', 'remove'])}_ports`, { ports: [port(s)] }),
  (s) =>
    put(`${pathTo(s, 'address_group')}/${pick(s, ['add', 'remove'])}_addresses`, {
      addresses: [address(s)],
    }),
  (s) => put(`${pathTo(s, pick(s, ['security_group', 'port']))}/tags/tag-${s.roll(3)}`),
  (s) => {
    const object_type = pick(s, SHAREABLE);
    const share = { object_type, object_id: s.some(object_type), action: 'access_as_shared' };
    return create('rbac_policy', { ...share, target_project: pick(s, [s.someProject(), '*']) });
  },
];

const READS: Move[] = [
  (s) => get(pathTo(s, pick(s, KINDS))),
  (s) => get(`${pathOf(pick(s, KINDS))}?limit=20`),
  (s) => get(`/api/v1/status?subject=security_group:${s.some('security_group')}`),
  () => get('/api/v1/activity'),
  (s) =>
    post('/api/v1/explain', {
      port_id: s.some('port'),
      direction: 'ingress',
      protocol: 'tcp',
      remote_ip: address(s),
      port: 1 + s.roll(8),
    }),
];

const preview: Move = (s) => {
  const { path, ...request } = pick(s, WRITES)(s);
  return { ...request, path: `${path}?dry_run=true` };
};

const signIn: Move = ({ me: { account }, roll }) => {
  const user = { id: account.userId, password: roll(4) === 0 ? 'wrong' : PASSWORD };
  const identity = { methods: ['password'], password: { user } };
  return post('/v3/auth/tokens', {
    auth: { identity, scope: { project: { id: account.projectId } } },
  });
};

const OTHERS: Move[] = [
  signIn,
  () => get('/api/v1/findings'),
  () => get('/api/v1/reachability'),
  (s) => post('/api/v1/import?replace=true', sheet(`imported,ingress,tcp,${1 + s.roll(8)},any`)),
];

/** Half are writes and deletes, three tenths reads, a tenth previews, and a tenth the others. */
export function nextRequest(scene: Scene): Request {
  const tenth = scene.roll(10);
  return pick(
    scene,
    tenth < 5 ? WRITES : tenth < 8 ? READS : tenth < 9 ? [preview] : OTHERS,
  )(scene);
}
