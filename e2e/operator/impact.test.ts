import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

import { times } from '@/bench/support/seed';

import { addNetwork, addRack, BARE, DIRECT, provider } from '../binding/rack';
import { type Client, ingress, type Json, pathOf, range } from '../support/client';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  pass,
  POLICIES,
  policyBody,
  quarantinePath,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';
import { addSite } from '../traffic/scripted-site';

const SSH = { protocol: 'tcp', ...range(22) };

let server: TestServer;
let admin: Client;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
});
afterEach(() => deletePolicies(admin));
afterAll(() => server?.stop());

async function dryRun(client: Client, method: string, path: string, body?: object): Promise<Json> {
  return (await client.ok(method, `${path}?dry_run=true`, body)).impact;
}
const texts = ({ cases }: Json): string[] =>
  cases.flatMap(({ effects }) => effects.map(({ text }) => text));
const notes = ({ cases }: Json): string[] => cases.flatMap((each) => each.notes);
const byInterface = ({ cases }: Json) =>
  Object.fromEntries(
    cases.flatMap(({ interfaces, effects }) =>
      interfaces.map(({ name }) => [name, effects.map(({ text }) => text)]),
    ),
  );

/** One interface, `web-1`, in a group `web` that admits nothing inwards. */
async function newProject(attributes: object = {}) {
  const client = await admin.addAccount();
  const network = await client.createNetwork('10.0.0.0/24');
  const group = await client.create('security_group', { name: 'web', ...attributes });
  const addPort = (name: string, more: object = { security_groups: [group.id] }) =>
    client.create('port', { network_id: network.id, name, ...more });
  const own = { project_id: client.projectId };
  return {
    ...{ client, network, group, addPort, own, port: await addPort('web-1') },
    tryRule: (rule: object) =>
      dryRun(client, 'POST', pathOf('security_group_rule'), {
        security_group_rule: ingress(group.id, rule),
      }),
    tryPolicy: (rules: object[], more: object = {}) =>
      dryRun(admin, 'POST', POLICIES, policyBody(rules, { ...own, ...more })),
  };
}

describe("a member's preview", () => {
  test('claims nothing that an operator rule decides, and names the policy', async () => {
    const { client, group, own, tryRule } = await newProject();
    const monitoring = { protocol: 'tcp', ...range(9100) };
    await addPolicy(admin, [deny(SSH), allow(monitoring)], { ...own, name: 'baseline' });

    const overridden = await tryRule(SSH);
    expect(overridden).toMatchObject({ effective: false, warnings: [] });
    expect(texts(overridden)).toEqual([]);
    expect(notes(overridden)).toEqual([
      'Operator policy baseline overrides this where it denies TCP 22 from anywhere over IPv4',
    ]);
    expect(texts(await tryRule(range([21, 23])))).toEqual([
      'Opens TCP 21, 23 from anywhere (IPv4)',
    ]);
    expect(notes(await tryRule(range(80)))).toEqual([]);

    const { id } = await client.addRule(group.id, monitoring);
    const deleted = await dryRun(client, 'DELETE', `${pathOf('security_group_rule')}/${id}`);
    expect(texts(deleted)).toEqual([]);
    expect(notes(deleted)).toEqual([expect.stringContaining('where it allows TCP 9100')]);
  });

  test('tells what port security off and monitor mode leave shut', async () => {
    const { client, own, port } = await newProject();
    await addPolicy(admin, [deny(SSH)], own);
    for (const change of [
      { port_security_enabled: false, security_groups: [] },
      { enforcement_mode: 'monitor' },
    ]) {
      const impact = await dryRun(client, 'PUT', `${pathOf('port')}/${port.id}`, { port: change });
      expect(texts(impact)).toEqual([
        'Opens all traffic except TCP 22 from anywhere (IPv4)',
        'Opens all traffic from anywhere (IPv6)',
      ]);
    }
  });

  test('tells what joining the group of a policy closes', async () => {
    const { client, group, own, port } = await newProject();
    await client.addRule(group.id, range([22, 23]));
    const strict = await client.create('security_group', { name: 'strict' });
    await addPolicy(admin, [deny(SSH)], { ...own, security_group: 'strict' });
    const impact = await dryRun(client, 'PUT', `${pathOf('port')}/${port.id}`, {
      port: { security_groups: [group.id, strict.id] },
    });
    expect(texts(impact)).toEqual(['Closes TCP 22 from anywhere (IPv4)']);
  });

  test('says when a rule is only held back by a deny that expires', async () => {
    const { own, tryRule } = await newProject();
    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    await addPolicy(admin, [deny({ ...SSH, expires_at })], own);
    const impact = await tryRule(SSH);
    expect(notes(impact)).toContain('Opens later: TCP 22 from anywhere (IPv4)');
    expect(impact.warnings).toMatchObject([{ kind: 'sensitive_port' }]);
  });

  test("is the same whatever another project's policies say", async () => {
    const [owner, borrower] = [await newProject(), await newProject()];
    await owner.client.share('security_group', owner.group.id, borrower.client.projectId);
    await borrower.addPort('borrowing', { security_groups: [owner.group.id] });
    const without = await owner.tryRule(SSH);
    await addPolicy(admin, [deny(SSH)], borrower.own);
    expect(await owner.tryRule(SSH)).toEqual(without);
  });

  test('does not show who is in a group that a policy names, though an operator is told', async () => {
    const [mine, theirs] = [await newProject(), await newProject()];
    await theirs.addPort('hidden', {
      security_groups: [theirs.group.id],
      fixed_ips: [{ ip_address: '10.0.0.77' }],
    });
    const fromThem = { ...SSH, remote_group_id: theirs.group.id };
    for (const rules of [[deny(fromThem)], [pass(fromThem), deny(SSH)]]) {
      await addPolicy(admin, rules, mine.own);
      const told = async (address: string) => {
        const impact = await mine.tryRule({ ...SSH, remote_ip_prefix: address });
        return [...texts(impact), ...notes(impact)].join().replaceAll(address, 'ADDRESS');
      };
      expect(await told('10.0.0.77')).toEqual(await told('10.0.0.78'));
      expect(await told('10.0.0.77')).toMatch(/^Opens TCP 22.*more or less may change/);
      await deletePolicies(admin);
    }

    await mine.client.addRule(mine.group.id, { ...SSH, remote_ip_prefix: '10.0.0.76/31' });
    expect(texts(await mine.tryPolicy([deny(fromThem)]))).toEqual([
      'Closes TCP 22 from 10.0.0.77 in 10.0.0.76/31',
    ]);
    await addPolicy(admin, [deny(fromThem)], mine.own);
    const log = await mine.client.ok('GET', '/api/v1/activity');
    expect(JSON.stringify(log)).not.toContain('10.0.0.77');
  });
});

describe("an operator's preview", () => {
  test('tells by project what closes, however the interfaces are filtered', async () => {
    const [first, second] = [await newProject(), await newProject()];
    const { client, group, addPort } = first;
    await client.addRule(group.id, range(443));
    await addPort('no-group', { security_groups: [] });
    await addPort('open', { security_groups: [], port_security_enabled: false });
    await addPort('monitored', { security_groups: [group.id], enforcement_mode: 'monitor' });
    await addPort('down', { security_groups: [group.id], admin_state_up: false });
    const held = await addPort('held');
    await admin.ok('PUT', quarantinePath(held.id), { reason: 'Scans', allow: '198.51.100.7' });

    const hostile = [deny({ remote_ip_prefix: '198.51.100.0/24' })];
    expect(byInterface(await first.tryPolicy(hostile))).toEqual({
      'web-1': ['Closes TCP 443 from 198.51.100.0/24'],
      open: ['Closes all traffic from 198.51.100.0/24'],
      monitored: ['Closes all traffic from 198.51.100.0/24'],
    });
    expect(Object.keys(byInterface(await first.tryPolicy([allow(SSH)]))).sort()).toEqual([
      'no-group',
      'web-1',
    ]);
    const scoped = await first.tryPolicy(hostile, { security_group: 'web' });
    expect(Object.keys(byInterface(scoped)).sort()).toEqual(['monitored', 'web-1']);

    const forAll = await first.tryPolicy([allow(SSH)], { project_id: null });
    expect(forAll.cases.map(({ project }) => project.id)).toEqual(
      expect.arrayContaining([client.projectId, second.client.projectId]),
    );
    expect(forAll.warnings).toMatchObject([{ kind: 'sensitive_port' }]);
  });

  test('tells what reordering and deleting open', async () => {
    const { own } = await newProject();
    const denying = await addPolicy(admin, [deny(SSH)], own);
    const allowing = await addPolicy(
      admin,
      [allow({ ...SSH, remote_ip_prefix: '10.9.0.0/24' })],
      own,
    );
    const opened = ['Opens TCP 22 from 10.9.0.0/24'];
    const ids = [allowing.id, denying.id];
    expect(texts(await dryRun(admin, 'POST', `${POLICIES}/reorder`, { ids }))).toEqual(opened);
    expect(texts(await dryRun(admin, 'DELETE', `${POLICIES}/${denying.id}`))).toEqual(opened);
    await admin.ok('DELETE', `${POLICIES}/${denying.id}`);
    expect(texts(await dryRun(admin, 'DELETE', `${POLICIES}/${allowing.id}`))).toEqual([
      'Closes TCP 22 from 10.9.0.0/24',
    ]);
  });

  test('tells what a quarantine closes, on the interface and on those that trusted it', async () => {
    const { client, group, addPort, tryRule } = await newProject();
    await client.addRule(group.id, { ...range(5432), remote_group_id: group.id });
    const fixed_ips = [{ ip_address: '10.0.0.66' }];
    const held = await addPort('held', { security_groups: [group.id], fixed_ips });
    const terms = { reason: 'Scans', allow: '10.9.0.7' };
    expect(byInterface(await dryRun(admin, 'PUT', quarantinePath(held.id), terms))).toEqual({
      held: [
        'Opens all traffic from 10.9.0.7/32',
        'Closes TCP 5432 from group web (IPv4)',
        'Closes all traffic to anywhere (IPv4 and IPv6)',
      ],
      'web-1': [expect.stringMatching(/^Closes TCP 5432 from 10.0.0.66 in group web/)],
    });

    await admin.ok('PUT', quarantinePath(held.id), terms);
    expect(Object.keys(byInterface(await tryRule(range(80))))).toEqual(['web-1']);
    await admin.ok('PUT', quarantinePath(held.id), { reason: 'Scans' });
    const lifted = await dryRun(admin, 'DELETE', quarantinePath(held.id));
    expect(notes(lifted)).toEqual(['Lifts the quarantine']);
    expect(byInterface(lifted).held).toContain('Opens TCP 5432 from group web (IPv4)');
    await admin.ok('DELETE', quarantinePath(held.id));
    expect(Object.keys(byInterface(await tryRule(range(80))))).toEqual(['held', 'web-1']);
  });

  test('warns once of a rule that will never be reached', async () => {
    const { own, tryPolicy } = await newProject();
    const bastion = allow({ ...SSH, remote_ip_prefix: '10.0.0.5' });
    expect((await tryPolicy([bastion, deny(SSH)])).warnings).not.toContainEqual(
      expect.objectContaining({ kind: 'shadowed_rule' }),
    );
    expect((await tryPolicy([deny(SSH), bastion], { name: 'shut' })).warnings).toEqual([
      {
        kind: 'shadowed_rule',
        message:
          'The rule that allows TCP 22 from 10.0.0.5 is never reached: earlier rules of operator policy shut match all that it does.',
      },
    ]);
    const { id, name, priority } = await addPolicy(admin, [deny(SSH), bastion], own);
    const longer = policyBody([deny(SSH), bastion, deny({ ...SSH, ...range(23) })], {
      ...own,
      name,
      priority,
    });
    expect((await dryRun(admin, 'PUT', `${POLICIES}/${id}`, longer)).warnings).toEqual([]);
  });

  test('does not say that a deny overrides what a change closes too', async () => {
    const { client, group, own } = await newProject();
    const { id } = await client.addRule(group.id, range([21, 22]));
    await addPolicy(admin, [deny(SSH)], own);
    const impact = await dryRun(client, 'DELETE', `${pathOf('security_group_rule')}/${id}`);
    expect([texts(impact), notes(impact)]).toEqual([['Closes TCP 21 from anywhere (IPv4)'], []]);
  });

  test('names a block list, and tells one changed entry as that entry', async () => {
    const { client, group, own, tryRule, tryPolicy } = await newProject();
    await client.addRule(group.id, range(443));
    const addresses = times(5000, (at) => `45.${at >> 7}.${(at & 127) * 2}.0/24`);
    const list = await admin.create('address_group', { name: 'hostile', addresses });
    const rules = [deny({ remote_address_group_id: list.id })];
    expect(texts(await tryPolicy(rules))).toEqual([
      'Closes TCP 443 from address group hostile (IPv4)',
    ]);
    await addPolicy(admin, rules, own);

    const edit = (verb: string, entry: string) =>
      dryRun(admin, 'PUT', `${pathOf('address_group')}/${list.id}/${verb}_addresses`, {
        addresses: [entry],
      });
    expect(texts(await edit('add', '198.51.100.0/24'))).toEqual([
      'Closes TCP 443 from 198.51.100.0/24 in address group hostile (IPv4)',
    ]);
    expect(texts(await edit('remove', '45.0.2.0/24'))).toEqual([
      'Opens TCP 443 from 45.0.2.0/24 in the former entries of address group hostile (IPv4)',
    ]);
    expect(texts(await edit('replace', '198.51.100.0/24'))).toEqual([
      'Opens TCP 443 from the former entries of address group hostile (IPv4)',
      'Closes TCP 443 from address group hostile (IPv4)',
    ]);
    expect(texts(await tryRule(range(80)))).toEqual([
      'Opens TCP 80 from anywhere (IPv4), except address group hostile',
    ]);
    expect(texts(await tryRule({ ...range(80), remote_ip_prefix: '45.0.0.0/16' }))).toEqual([
      'Opens TCP 80 from 45.0.0.0/16, except address group hostile',
    ]);
  });

  test('lists the recorded connections that a policy or a quarantine breaks, or lets through', async () => {
    const site = await addSite(server);
    onTestFinished(site.stop);
    const group = await site.addGroup('web');
    await site.member.addRule(group, range(443));
    const { id } = await site.addPort('web-1', [group]);
    await site.report(id, [
      { remote: '198.51.100.7', port: 443 },
      { remote: '192.0.2.1', port: 443 },
      { remote: '10.9.0.7', port: 22, isDropped: true },
      { remote: '192.0.2.1', port: 22, isDropped: true },
    ]);
    const turned = ({ traffic }: Json) =>
      [traffic.breaks, traffic.lets_through].map((rows) => rows.map((row) => row.remote_ip).sort());

    const rules = [
      deny({ remote_ip_prefix: '198.51.100.0/24' }),
      allow({ ...SSH, remote_ip_prefix: '10.9.0.0/24' }),
    ];
    const body = policyBody(rules, { project_id: site.member.projectId });
    const impact = await dryRun(admin, 'POST', POLICIES, body);
    expect(turned(impact)).toEqual([['198.51.100.7'], ['10.9.0.7']]);
    expect(impact.warnings).toMatchObject([{ kind: 'breaks_traffic' }]);
    const terms = { reason: 'Scans', allow: '10.9.0.7' };
    expect(turned(await dryRun(admin, 'PUT', quarantinePath(id), terms))).toEqual([
      ['192.0.2.1', '198.51.100.7'],
      ['10.9.0.7'],
    ]);

    await admin.ok('POST', POLICIES, { ...body, rules: [deny(SSH)] });
    const opening = await dryRun(site.member, 'POST', pathOf('security_group_rule'), {
      security_group_rule: ingress(group, range([22, 23])),
    });
    expect(turned(opening)).toEqual([[], []]);
  });

  test('names the interfaces that nothing can filter, and claims nothing of them', async () => {
    const { client, tryPolicy } = await newProject();
    const { place, physnet } = await addRack(admin, client);
    const { id: network_id } = await addNetwork(admin, client, provider('vlan', physnet, 7));
    await place({ name: 'open', network_id, ...DIRECT, ...BARE });
    await place({ name: 'racked', ...DIRECT, ...BARE });
    const impact = await tryPolicy([deny(SSH)]);
    expect(Object.keys(byInterface(impact))).toEqual(['racked']);
    expect(impact.warnings).toEqual([
      { kind: 'unfilterable', message: 'Nothing can filter open, so this is not enforced there.' },
    ]);
    expect((await tryPolicy([deny(SSH)], { security_group: 'web' })).warnings).toEqual([]);
  });

  test('warns where a rule leaves a stateless interface without replies', async () => {
    const { client, group, tryPolicy } = await newProject({ stateful: false });
    const dns = { protocol: 'udp', ...range(53) };
    await client.addRule(group.id, range(443));
    await client.addRule(group.id, dns);
    const warned = async (...rules: object[]) =>
      (await tryPolicy(rules)).warnings.map(({ message }) => message);
    const outwards = deny({ direction: 'egress', remote_ip_prefix: '198.51.100.0/24' });

    expect(await warned(outwards)).toEqual([expect.stringMatching(/also stops replies.*web-1/)]);
    expect(await warned({ ...outwards, protocol: 'tcp', ...range(25) })).toEqual([]);
    expect(await warned(outwards, { ...outwards, direction: 'ingress' })).toEqual([]);
    expect(await warned(allow(dns))).toEqual([]);
    for (const { id } of group.security_group_rules) await client.delete('security_group_rule', id);
    expect(await warned(allow(dns))).toEqual([expect.stringMatching(/need a rule of their own/)]);
    expect(await warned(allow({ protocol: 'tcp', ...range(443) }))).toEqual([]);
  });
});
