import { times } from '@/bench/support/seed';
import type { Limits } from '@/lib/model/limits';

import { tryApply } from '../import/support';
import { Client, ingress, PASSWORD, range } from '../support/client';
import { POLICIES, policyBody } from '../support/operator-policies';
import { type Answer, answerOf, type Ways } from './ways';

/** Does some preparing, and gives a request that goes exactly as far as `size`. */
type Attempt = (ways: Ways, size: number) => Promise<() => Promise<Answer>>;

const direct =
  (send: (ways: Ways, size: number) => Promise<Answer>): Attempt =>
  async (ways, size) =>
  () =>
    send(ways, size);

const nested = (levels: number, core = '') => '['.repeat(levels) + core + ']'.repeat(levels);
const name = () => `n${crypto.randomUUID()}`;
const head = (kind: string) =>
  `apiVersion: portcullis/v1, kind: ${kind}, metadata: {name: ${name()}}`;
const ports = (count: number) => times(count, (at) => 1 + 2 * at);

const network = (bytes: number) => '{"network": {}}'.padEnd(bytes);
const portGroup = (ranges: number) => `{${head('PortGroup')}, spec: {ports: [${ports(ranges)}]}}`;
const deepManifest = (levels: number) => nested(levels - 3, portGroup(1));

function aliasing(aliases: number) {
  const rules = ports(aliases + 1).map(
    (port, at) => `{protocol: tcp, ports: ${port}, cidr: ${at === 0 ? '&from any' : '*from '}}`,
  );
  return `{${head('SecurityGroup')}, spec: {ingress: [${rules}]}}`;
}

function neutronExport({ bytes = 0, levels = 4 }) {
  const group = `"id": "a", "name": "${name()}", "security_group_rules": [], "x": ${nested(levels - 3)}`;
  return `{"security_groups": [{${group}}]}`.padEnd(bytes);
}

function applying(file: (size: number) => string): Record<string, Attempt> {
  return {
    'a manifest over HTTP': direct(({ member }, size) => answerOf(tryApply(member, file(size)))),
    'portcullis apply': direct((ways, size) => ways.cli(['apply', '-f'], file(size))),
  };
}

function listing(who: 'member' | 'admin'): Record<string, Attempt> {
  const addresses = (count: number) =>
    times(count, (at) => `2001:db8:aaaa:bbbb:cccc:dddd:eeee:${at.toString(16)}/128`);
  const manifest = (size: number) =>
    `{${head('AddressGroup')}, spec: {addresses: ${JSON.stringify(addresses(size))}}}`;
  return {
    HTTP: direct((ways, size) =>
      answerOf(ways[who].tryCreate('address_group', { addresses: addresses(size) })),
    ),
    async replace_addresses({ [who]: client }, size) {
      const path = `/v2.0/address-groups/${(await client.create('address_group')).id}/replace_addresses`;
      return () => answerOf(client.call('PUT', path, { addresses: addresses(size) }));
    },
    'a manifest over HTTP': direct((ways, size) => answerOf(tryApply(ways[who], manifest(size)))),
  };
}

/** These limits count over all policies, so each attempt starts with none. */
const withoutPolicies =
  (send: (admin: Client, size: number) => ReturnType<Client['call']>): Attempt =>
  async ({ admin }, size) => {
    const { operator_policies: all } = await admin.ok('GET', POLICIES);
    const names = all.map((policy: { name: string }) => `name=${policy.name}`);
    if (all.length > 0) await admin.ok('DELETE', `${POLICIES}?${names.join('&')}`);
    return () => answerOf(send(admin, size));
  };

const policy = (priority: number, rules = '') =>
  `{apiVersion: portcullis/v1, kind: OperatorPolicy, metadata: {name: p${priority}}, spec: {priority: ${priority}, project: admin, ingress: [${rules}]}}`;

function ruling(action: string): Record<string, Attempt> {
  return {
    HTTP: withoutPolicies((admin, size) => {
      const rules = ports(size).map((port) => ({
        action,
        direction: 'ingress',
        protocol: 'tcp',
        ...range(port),
      }));
      return admin.call('POST', POLICIES, policyBody(rules, { project_id: admin.projectId }));
    }),
    'a manifest over HTTP': withoutPolicies((admin, size) =>
      tryApply(
        admin,
        policy(1, `{action: ${action}, protocol: tcp, ports: [${ports(size)}], cidr: 10.0.0.0/8}`),
      ),
    ),
    'an import': withoutPolicies((admin, size) => {
      const rows = ports(size).map((port) => `${action},in,tcp,${port},10.0.0.0/8`);
      const sheet = ['action,direction,protocol,ports,remote', ...rows].join('\n');
      return admin.call('POST', '/api/v1/import/policy?name=p&priority=1&project=admin', sheet);
    }),
  };
}

/** For each limit, every way to reach it. */
export const ATTEMPTS = {
  requestBytes: {
    HTTP: direct((ways, size) => ways.post('/v2.0/networks', network(size))),
    'HTTP in chunks': direct((ways, size) => ways.post('/v2.0/networks', network(size), 'chunked')),
    'a server action': direct((ways, size) => ways.createPortGroup({}, size)),
    'a server action in chunks': direct((ways, size) => ways.createPortGroup({}, size, 'chunked')),
  },
  importBytes: {
    HTTP: direct((ways, bytes) => ways.post('/api/v1/import', neutronExport({ bytes }))),
    'HTTP in chunks': direct((ways, bytes) =>
      ways.post('/api/v1/import', neutronExport({ bytes }), 'chunked'),
    ),
    'portcullis import': direct((ways, bytes) =>
      ways.cli(['import', '--yes'], neutronExport({ bytes })),
    ),
  },
  bulkItems: {
    async HTTP({ member }, size) {
      const { id } = await member.create('security_group');
      const body = { security_group_rules: ports(size).map((port) => ingress(id, range(port))) };
      return () => answerOf(member.call('POST', '/v2.0/security-group-rules', body));
    },
    'portcullis apply': direct((ways, size) => {
      const groups = times(size, () => `{${head('SecurityGroup')}, spec: {}}`);
      return ways.cli(['apply', '-f'], groups.join('\n---\n'));
    }),
  },
  portGroupRanges: {
    HTTP: direct(({ member }, size) =>
      answerOf(member.tryCreate('port_group', { ports: ports(size).map(range) })),
    ),
    async add_ports({ member }, size) {
      const { id } = await member.create('port_group', { ports: ports(size - 1).map(range) });
      return () => answerOf(member.changePorts('add_ports', id, 65535));
    },
    'a server action': direct((ways, size) =>
      ways.createPortGroup({ ports: ports(size).map(range) }),
    ),
    ...applying(portGroup),
  },
  addressGroupAddresses: listing('member'),
  blockListAddresses: listing('admin'),
  operatorPolicies: {
    'a manifest over HTTP': withoutPolicies((admin, size) =>
      tryApply(admin, times(size, (at) => policy(at)).join('\n---\n')),
    ),
  },
  operatorRules: ruling('deny'),
  passRules: ruling('pass'),
  jsonDepth: {
    HTTP: direct((ways, levels) => {
      const auth = { identity: { methods: ['token'], token: { id: ways.member.token } } };
      const body = { auth, ignored: JSON.parse(nested(levels - 1)) };
      return ways.post('/v3/auth/tokens', JSON.stringify(body));
    }),
    'an import': direct((ways, levels) => ways.post('/api/v1/import', neutronExport({ levels }))),
    ...applying(deepManifest),
  },
  yamlAliases: applying(aliasing),
  failedSignIns: {
    // The attempt after so many less one is the last that gets a verdict.
    async HTTP({ admin }, size) {
      const { userName, projectName } = (await admin.addAccount()).account;
      const signIn = (password: string) =>
        Client.signIn(admin.url, userName, projectName, password).then(
          () => ({ passed: true, text: '' }),
          ({ message }) => ({ passed: false, text: message }),
        );
      await Promise.all(times(size - 1, () => signIn('wrong')));
      return () => signIn(PASSWORD);
    },
  },
} satisfies Partial<Record<keyof Limits, Record<string, Attempt>>>;
