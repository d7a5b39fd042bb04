import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { toRange } from '@/lib/model/schemas/port-group-entries';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { storedPrefix } from '@/lib/policy/prefix';
import { toRule } from '@/lib/policy/rule';

import { Client, ingress, type Json, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { apply, exportAs, importFile } from './support';

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

const COUNT = 3;
const index = fc.nat(COUNT - 1);
const name = fc.constantFrom(
  'web',
  'web',
  '',
  'a/b',
  'no',
  '=1+1',
  '#1',
  'café "x", y',
  ' a\nb\ufffd\u2028',
  'any',
);
const entry = fc.oneof(
  fc.constantFrom<number | [number, number]>(22443, 46032, [1, 65535]),
  fc
    .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(5))
    .map(([min, more]): [number, number] => [min, min + more]),
);
const PREFIXES = ['10.0.0.0/8', '10.1.2.3/16', '0.0.0.0/0', '192.0.2.1/32', 'fd00::/8', '::/0'];
const three = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.array(arbitrary, { minLength: COUNT, maxLength: COUNT });

const rule = fc.record({
  group: index,
  direction: fc.constantFrom('ingress', 'egress'),
  families: fc.constantFrom(['IPv4'], ['IPv6'], ['IPv4', 'IPv6']),
  service: fc.oneof(
    fc.record({ protocol: fc.constantFrom(null, 'tcp', '17', 'vrrp', '253', '0', 'icmp') }),
    entry.map((ports) => ({ protocol: 'udp', ...range(ports) })),
    fc.record({ protocol: fc.constantFrom('tcp', 'sctp'), port_group_id: index }),
    fc.record({
      protocol: fc.constant('icmp'),
      port_range_min: fc.nat(3),
      port_range_max: fc.option(fc.nat(1)),
    }),
  ),
  remote: fc.oneof(
    fc.constant({}),
    fc.record({ remote_ip_prefix: fc.constantFrom(...PREFIXES) }),
    fc.record({ remote_group_id: index }),
    fc.record({ remote_address_group_id: index }),
  ),
  description: name,
  expires_at: fc.constantFrom(null, null, '2999-01-01T00:00:00.250Z'),
});

const policy = fc.record({
  portGroups: three(
    fc.record({
      name,
      ports: fc.uniqueArray(entry.map(range), { maxLength: 3, selector: JSON.stringify }),
    }),
  ),
  addressGroups: three(fc.record({ name, addresses: fc.subarray(PREFIXES) })),
  groups: three(fc.record({ name, stateful: fc.boolean() })),
  rules: fc.array(rule, { minLength: 8, maxLength: 16 }),
});

async function emptyProject() {
  const { admin } = server;
  const { project } = await admin.ok('POST', '/v3/projects', {
    project: { name: crypto.randomUUID() },
  });
  await admin.ok('PUT', `/v3/projects/${project.id}/users/${admin.account.userId}/roles/member`);
  const { headers } = await admin.call('POST', '/v3/auth/tokens', {
    auth: {
      identity: { methods: ['token'], token: { id: admin.token } },
      scope: { project: { id: project.id } },
    },
  });
  return new Client(server.url, headers.get('x-subject-token')!, {
    ...admin.account,
    projectId: project.id,
  });
}

async function build(client: Client, { rules, ...objects }: Json) {
  const make = (kind: string, all: Json[]) =>
    Promise.all(all.map((each) => client.create(kind, each)));
  const made: Record<string, Json[]> = {
    port_group_id: await make('port_group', objects.portGroups),
    remote_address_group_id: await make('address_group', objects.addressGroups),
    remote_group_id: await make('security_group', objects.groups),
  };
  for (const { group, families, service, remote, ...rest } of rules) {
    const fields = Object.entries<Json>({ ...service, ...remote }).map(([key, value]) => [
      key,
      made[key]?.[value].id ?? value,
    ]);
    // A duplicate, or a prefix of the other family, is refused and simply not part of the policy.
    for (const ethertype of families) {
      const attributes = { ...rest, ethertype, ...Object.fromEntries(fields) };
      await client.tryCreate(
        'security_group_rule',
        ingress(made.remote_group_id![group].id, attributes),
      );
    }
  }
  return made.remote_group_id!.map(({ id }) => id);
}

/** What each group admits now and after its temporary rules end, were the nth group's member at 172.16.0.n. */
async function coverageOf(client: Client, groupIds: string[]) {
  const own = `project_id=${client.projectId}`;
  const ports = new Map(
    (await client.list('port_group', own)).map((at) => [at.id, at.ports.map(toRange)]),
  );
  const addresses = new Map([
    ...(await client.list('address_group', own)).map(
      (at) => [at.id, at.addresses.map(storedPrefix)] as const,
    ),
    ...groupIds.map(
      (id, at) => [id, [`172.16.0.${at}`, `2001:db8::${at}`].map(storedPrefix)] as const,
    ),
  ]);
  const groups = await Promise.all(groupIds.map((id) => client.show('security_group', id)));
  return groups.map(({ stateful, security_group_rules: all }) => ({
    stateful,
    traffic: [all, all.filter((each: Json) => !each.expires_at)].flatMap((stored) => {
      const rules = stored.map((each: Json) => toRule(each, ports.get(each.port_group_id)));
      return (['ingress', 'egress'] as const).map((direction) =>
        admittedTraffic({ rules, addresses, portSecurity: true }, direction),
      );
    }),
  }));
}

test('an export applied or imported into an empty project gives identical coverage', async () => {
  await fc.assert(
    fc.asyncProperty(policy, async (drawn) => {
      const [source, applied, imported] = await Promise.all([
        emptyProject(),
        emptyProject(),
        emptyProject(),
      ]);
      const ids = await build(source, drawn);
      // Tags tell which group is which, where names cannot.
      for (const id of ids) await source.ok('PUT', `/v2.0/security-groups/${id}/tags/${id}`);
      const expected = await coverageOf(source, ids);

      const yaml = await exportAs(source, 'yaml');
      await apply(applied, yaml);
      const copies = await applied.list('security_group', `project_id=${applied.projectId}`);
      const copyIds = ids.map((id) => copies.find(({ tags }) => tags.includes(id)).id);
      expect(await coverageOf(applied, copyIds)).toEqual(expected);
      for (const project of [source, applied]) {
        expect((await apply(project, yaml)).filter((line) => !line.endsWith('unchanged'))).toEqual(
          [],
        );
      }

      const csv = await exportAs(source, 'csv');
      expect(csv).not.toMatch(/(^|,)"?=/m);
      const { report } = await importFile(imported, csv, 'fold=true');
      expect(report.filter(({ level }: Json) => level === 'skipped')).toEqual([]);
      const origins = await server.runtime.db.origin.findMany({
        where: { project_id: imported.projectId },
      });
      const importedIds = ids.map((id) => origins.find((each) => each.source_id === id)!.object_id);
      expect(await coverageOf(imported, importedIds)).toEqual(expected);
      expect((await importFile(source, csv)).rules.create).toBe(0);
    }),
    { numRuns: 8, endOnFailure: true },
  );
});
