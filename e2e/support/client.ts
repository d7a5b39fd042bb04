import { randomUUID } from 'node:crypto';

export const PASSWORD = 'correct horse battery staple';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests look into any reply
export type Json = any;

export interface Reply {
  status: number;
  headers: Headers;
  body: Json;
}

export function pathOf(name: string) {
  return `/v2.0/${name.replace(/y$/, 'ie').replaceAll('_', '-')}s`;
}

/** Talks to a server over HTTP, as one account or as nobody. */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
    readonly account = { userId: '', userName: '', projectId: '', projectName: '' },
  ) {}

  static async signIn(url: string, userName: string, projectName: string, password = PASSWORD) {
    const domain = { name: 'Default' };
    const { status, headers, body } = await new Client(url).call('POST', '/v3/auth/tokens', {
      auth: {
        identity: {
          methods: ['password'],
          password: { user: { name: userName, domain, password } },
        },
        scope: { project: { name: projectName, domain } },
      },
    });
    if (status !== 201) throw new Error(`Sign-in gave ${status}: ${JSON.stringify(body)}`);
    const account = {
      userId: body.token.user.id,
      userName,
      projectId: body.token.project.id,
      projectName,
    };
    return new Client(url, headers.get('x-subject-token')!, account);
  }

  get projectId() {
    return this.account.projectId;
  }

  /** The same account at another server. */
  at(url: string) {
    return new Client(url, this.token, this.account);
  }

  async call(method: string, path: string, body?: unknown, headers = {}): Promise<Reply> {
    const response = await fetch(this.url + path, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(this.token && { 'x-auth-token': this.token }),
        ...headers,
      },
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }

  /** Gives the body, and throws unless the call succeeds. */
  async ok(method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await this.call(method, path, body);
    if (reply.status < 300) return reply.body;
    throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
  }

  /** `name` is Neutron's singular, such as `port_group`. */
  tryCreate(name: string, attributes: object = {}) {
    return this.call('POST', pathOf(name), { [name]: attributes });
  }

  tryUpdate(name: string, id: string, attributes: object) {
    return this.call('PUT', `${pathOf(name)}/${id}`, { [name]: attributes });
  }

  tryDelete(name: string, id: string) {
    return this.call('DELETE', `${pathOf(name)}/${id}`);
  }

  async create(name: string, attributes: object = {}): Promise<Json> {
    return (await this.ok('POST', pathOf(name), { [name]: attributes }))[name];
  }

  async show(name: string, id: string): Promise<Json> {
    return (await this.ok('GET', `${pathOf(name)}/${id}`))[name];
  }

  async list(name: string, query = ''): Promise<Json[]> {
    return Object.values<Json>(await this.ok('GET', `${pathOf(name)}?${query}`))[0];
  }

  async update(name: string, id: string, attributes: object): Promise<Json> {
    return (await this.ok('PUT', `${pathOf(name)}/${id}`, { [name]: attributes }))[name];
  }

  async delete(name: string, id: string) {
    await this.ok('DELETE', `${pathOf(name)}/${id}`);
  }

  /** An ingress TCP rule, unless the attributes say otherwise. */
  addRule(groupId: string, attributes: object = {}) {
    return this.create('security_group_rule', ingress(groupId, attributes));
  }

  changePorts(action: 'add_ports' | 'remove_ports', id: string, ...entries: Entry[]) {
    return this.call('PUT', `/v2.0/port-groups/${id}/${action}`, { ports: entries.map(range) });
  }

  share(object_type: string, object_id: string, target_project: string) {
    const action = 'access_as_shared';
    return this.create('rbac_policy', { object_type, object_id, target_project, action });
  }

  async createNetwork(...cidrs: string[]): Promise<Json> {
    const { id } = await this.create('network');
    for (const cidr of cidrs) {
      await this.create('subnet', { network_id: id, cidr, ip_version: cidr.includes(':') ? 6 : 4 });
    }
    return this.show('network', id);
  }

  async status(kind: string, id: string): Promise<Json> {
    return (await this.ok('GET', `/api/v1/status?subject=${kind}:${id}`)).statuses[`${kind}:${id}`];
  }

  /** For an operator: makes a user and signs them in, in a new project unless one is given. */
  async addAccount(role = 'member', project?: { projectId: string; projectName: string }) {
    const name = `${role}-${randomUUID().slice(0, 8)}`;
    const projectName = project?.projectName ?? `project-of-${name}`;
    const projectId =
      project?.projectId ??
      (await this.ok('POST', '/v3/projects', { project: { name: projectName } })).project.id;
    const { user } = await this.ok('POST', '/v3/users', { user: { name, password: PASSWORD } });
    await this.ok('PUT', `/v3/projects/${projectId}/users/${user.id}/roles/${role}`);
    return Client.signIn(this.url, name, projectName);
  }
}

type Entry = number | [number, number];

export function range(entry: Entry) {
  const [min, max] = typeof entry === 'number' ? [entry, entry] : entry;
  return { port_range_min: min, port_range_max: max };
}

export function ingress(groupId: string, attributes: object = {}) {
  return { security_group_id: groupId, direction: 'ingress', protocol: 'tcp', ...attributes };
}

/** A reply's status and Neutron error type, as in "409 PortGroupInUse". */
export function outcome({ status, body }: Reply) {
  return body?.NeutronError ? `${status} ${body.NeutronError.type}` : String(status);
}
