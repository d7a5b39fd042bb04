import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { type Guest, type Lab, startLab } from '@/lib/lab';

import { Client, type Json, outcome, range } from '../support/client';
import { eventually } from '../support/hosts';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { reaches } from '../support/world';
import {
  addOwnersSwitch,
  DB,
  dumpNorthbound,
  plugOwnersGuests,
  WEB_ADDRESSES,
} from './owners-switch';
import { acceptPath, adoptionOf, ADOPTIONS, effectsOf, RELEASE, unmanaged } from './support';

// One story, in order: the ports are listed, adopted, meddled with by their owner, and released.

const PORTS = [22, 80, 5432];

let lab: Lab;
let postgres: Postgres;
let databaseUrl: string;
let server: TestServer;
let admin: Client, member: Client;
let guests: Record<'web' | 'db' | 'other', Guest>;
let groups: Record<'web' | 'db', string>;
let web: Json, db: Json;
let original: string;

const nbctl = (commands: string) => lab.nbctl(...commands.split(/\s+/));
const toWeb = (ports = PORTS) => portsReached(guests.other, '10.7.0.11', ports);
const toDb = (from: Guest) => portsReached(from, '10.7.0.12', PORTS);
const pinOf = (name: string) => lab.nbctl('lsp-get-port-security', name).then((t) => t.trim());
const enforced = (port: Json) => reaches('enforced', member, 'interface', port.id);

function request(ports: object[], group = groups.web) {
  return { project_id: member.projectId, security_groups: [group], ports };
}

async function adopt(port: object, group?: string) {
  return (await admin.ok('POST', ADOPTIONS, request([port], group))).interfaces[0];
}

async function startServer() {
  server = await startTestServer({ ovn: ovnOf(lab), databaseUrl });
  ({ admin } = server);
}

beforeAll(async () => {
  [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  databaseUrl = await postgres.createMigratedDatabase();
  await addOwnersSwitch(lab);
  [guests] = await Promise.all([plugOwnersGuests(lab), startServer()]);

  member = await admin.addAccount();
  const group = async (name: string) => (await member.create('security_group', { name })).id;
  groups = { web: await group('web'), db: await group('db') };
  await member.addRule(groups.web, range(80));
  await member.addRule(groups.db, { ...range(5432), remote_group_id: groups.web });
  await reaches('applied', member, 'security_group', groups.db);
  await nbctl('--wait=hv sync');
  original = await dumpNorthbound(lab);
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([lab?.stop(), postgres?.stop()]);
});

describe('before adoption', () => {
  test('each port is listed with its addresses, or with what stands in the way', async () => {
    const ports = await unmanaged(admin);
    expect(Object.keys(ports)).toEqual([DB, 'leased', 'nested', 'other', 'twice', 'uplink', 'web']);
    expect(ports.web).toMatchObject({
      switch: 'office',
      pin: { mac_address: '52:54:00:00:00:01', ip_addresses: ['10.7.0.11'], address_pairs: [] },
      warnings: [expect.stringMatching(/connection tracking for all of its ports/)],
    });
    expect(ports[DB].pin.address_pairs).toMatchObject([{ ip_address: '10.7.0.100' }]);
    expect(ports.leased.pin.ip_addresses).toEqual([expect.stringMatching(/^10\.7\./)]);
    expect(ports.twice.pin).toMatchObject({
      ip_addresses: ['10.7.0.15', 'fd07::15'],
      address_pairs: [{ mac_address: '52:54:00:00:00:06', ip_address: '10.7.0.16' }],
    });
    expect(ports.nested).toMatchObject({
      pin: null,
      needs_addresses: expect.stringMatching(/unknown/),
    });
    expect(ports.uplink.obstacle).toMatch(/localnet/);
  });

  test('a dry run says what closes, and a bad item refuses the whole call', async () => {
    const preview = await admin.ok('POST', `${ADOPTIONS}?dry_run=true`, request([{ name: 'web' }]));
    expect(new Set(effectsOf(preview))).toEqual(new Set(['closes ingress', 'closes egress']));
    expect(preview.impact.cases[0].notes).toEqual([
      expect.stringMatching(/connection tracking/),
      expect.stringMatching(/DHCP replies/),
    ]);

    for (const [port, refusal] of [
      [{ name: 'nested' }, '400 InvalidInput'],
      [{ name: 'uplink', ip_addresses: ['10.7.0.1'] }, '409 NotEnforceable'],
      [{ name: 'absent' }, '404 PortNotFound'],
      [{ name: 'web' }, '404 PortNotFound'],
      [{ name: 'other', version: 'stale' }, '409 Conflict'],
    ] as const) {
      const reply = await admin.call('POST', ADOPTIONS, request([{ name: 'web' }, port]));
      expect(outcome(reply), port.name).toBe(refusal);
    }
    expect((await member.call('POST', ADOPTIONS, request([{ name: 'web' }]))).status).toBe(403);
    expect(await member.list('network')).toEqual([]);
    expect(await dumpNorthbound(lab)).toBe(original);
    expect(await toWeb()).toEqual(PORTS);
  });
});

describe('once adopted', () => {
  test('the ports are filtered, on the switch that their owner made', async () => {
    web = await adopt({ name: 'web', version: (await unmanaged(admin)).web.version });
    db = await adopt({ name: DB }, groups.db);
    await Promise.all([enforced(web), enforced(db)]);

    expect(await Promise.all([toWeb(), toDb(guests.web), toDb(guests.other)])).toEqual([
      [80],
      [5432],
      [],
    ]);
    await guests.web.addAddress('10.7.0.99/16');
    const send = (source: string) => portsReached(guests.web, '10.7.0.13', [22], { source });
    expect([await send('10.7.0.11'), await send('10.7.0.99')]).toEqual([[22], []]);

    expect((await nbctl('ls-list')).match(/\((?!portcullis_anchor_).*\)/g)).toEqual(['(office)']);
    expect(await member.list('subnet')).toMatchObject([{ cidr: '10.7.0.0/16' }]);
    expect(await member.list('port', 'status=ACTIVE')).toHaveLength(2);
    const left = await unmanaged(admin);
    expect([left.web, left.other.warnings]).toEqual([undefined, []]);
  });

  test("a trace starts from the owner's name, whatever it holds", async () => {
    const ask = async (direction: string, port: number) => {
      const question = { port_id: db.id, direction, protocol: 'tcp', remote_ip: '10.7.0.11', port };
      const { verdict, agreement } = (await member.ok('POST', '/api/v1/explain', question))
        .checks[0].switch;
      return `${verdict} ${agreement}`;
    };
    const answers = await Promise.all([
      ask('ingress', 5432),
      ask('ingress', 22),
      ask('egress', 80),
    ]);
    expect(answers).toEqual(['allow agrees', 'drop agrees', 'allow agrees']);
  });

  test('a member can change its groups and shut it, but not unguard it', async () => {
    const replies = [
      await member.tryDelete('port', web.id),
      await admin.tryDelete('port', web.id),
      await member.tryUpdate('port', web.id, { port_security_enabled: false, security_groups: [] }),
      await member.tryUpdate('port', web.id, { fixed_ips: [{ ip_address: '10.7.0.13' }] }),
      await member.tryUpdate('port', web.id, {
        allowed_address_pairs: [{ ip_address: '0.0.0.0/0' }],
      }),
      await admin.tryUpdate('port', web.id, { fixed_ips: [] }),
      await admin.tryUpdate('port', web.id, { 'binding:host_id': 'elsewhere' }),
      await member.tryCreate('port', { network_id: web.network_id }),
      await member.call('POST', RELEASE, { interface_ids: [web.id] }),
      await member.call('POST', acceptPath(web.id), {}),
    ];
    expect(replies.map(({ status }) => status)).toEqual([
      409, 409, 409, 403, 403, 409, 409, 409, 403, 403,
    ]);

    await member.update('port', web.id, { admin_state_up: false });
    await enforced(web);
    expect(await toWeb()).toEqual([]);
    await member.update('port', web.id, { admin_state_up: true, security_groups: [groups.web] });
    await enforced(web);
    expect(await toWeb()).toEqual([80]);
  });

  test('a change to its network reaches it, and leaves it filtered', async () => {
    for (const [change, open] of [
      [{ admin_state_up: false }, []],
      [{ admin_state_up: true }, [80]],
    ] as const) {
      await admin.update('network', web.network_id, change);
      await enforced(web);
      expect(await toWeb()).toEqual(open);
    }
  });

  test('beside a foreign ACL it is never plainly enforced', async () => {
    const aclsOfWeb = async () => (await adoptionOf(admin, web.id)).port.foreign_acls;
    await lab.nbctl(
      ...['acl-add', 'office', 'to-lport', '3000', 'outport == "other" && udp', 'drop'],
      ...['--', 'acl-add', 'office', 'to-lport', '900', 'tcp.dst == 80', 'drop'],
    );
    await eventually(async () =>
      expect(await member.status('interface', web.id)).toMatchObject({
        state: 'applied',
        reason: expect.stringMatching(/may overrule ACL/),
      }),
    );
    expect(await aclsOfWeb()).toMatchObject([
      { priority: 900, overrides_ours: false, overridden_by_ours: true },
    ]);

    // A high port, since the replies from a low one still meet the adoption's cut.
    await nbctl(
      '--wait=hv pg-add ops web -- acl-add ops to-lport 2000 outport==@ops&&tcp.dst==40022 allow-related',
    );
    await reaches('failed', member, 'interface', web.id);
    await reaches('failed', member, 'security_group', groups.web);
    expect((await aclsOfWeb())[0]).toMatchObject({ port_group: 'ops', overrides_ours: true });
    expect(await toWeb([80, 40022]), 'both did overrule the other').toEqual([80, 40022]);

    await nbctl('pg-del ops -- acl-del office');
    await Promise.all([enforced(web), enforced(db)]);
  });

  test('a changed address shuts the port until an operator accepts it', async () => {
    const moved = '52:54:00:00:00:01 10.7.0.99';
    await lab.nbctl('lsp-set-addresses', 'web', moved, '--', 'lsp-set-port-security', 'web', moved);
    await reaches('failed', member, 'interface', web.id);
    await eventually(async () => expect(await pinOf('web')).not.toContain('52:54'));
    await nbctl('--wait=hv sync');
    const toNewAddress = () => portsReached(guests.other, '10.7.0.99', PORTS);
    expect(await Promise.all([toWeb(), toNewAddress()])).toEqual([[], []]);
    expect(await nbctl('list Address_Set')).not.toContain('10.7.0.11');
    expect(await adoptionOf(admin, web.id)).toMatchObject({
      condition: 'changed',
      port: { port_security: [moved], pin: { ip_addresses: ['10.7.0.99'] } },
    });

    await admin.ok('POST', acceptPath(web.id), {});
    await enforced(web);
    expect(await Promise.all([toWeb(), toNewAddress()])).toEqual([[], [80]]);

    await lab.nbctl(
      'lsp-set-addresses',
      'web',
      WEB_ADDRESSES,
      '--',
      'lsp-set-port-security',
      'web',
    );
    await reaches('failed', member, 'interface', web.id);
    await admin.ok('POST', acceptPath(web.id), {});
    await enforced(web);
  });

  test('a release while OVN is down, then a restart, leaves the rows as they were', async () => {
    const more = [
      { name: 'leased' },
      { name: 'twice' },
      { name: 'nested', ip_addresses: ['10.7.0.17'] },
    ];
    const { interfaces } = await admin.ok('POST', ADOPTIONS, request(more));
    await eventually(async () => expect(await pinOf('nested')).toBe('52:54:00:00:00:07 10.7.0.17'));
    const body = { interface_ids: [web, db, ...interfaces].map(({ id }) => id) };
    const preview = await admin.ok('POST', `${RELEASE}?dry_run=true`, body);
    expect(effectsOf(preview)).toContain('opens ingress');

    await lab.stopDaemon('nb');
    await admin.ok('POST', RELEASE, body);
    await server.stop();
    await lab.startDaemon('nb');
    expect(await pinOf('web')).toBe(WEB_ADDRESSES);
    await startServer();
    member = member.at(server.url);

    await eventually(async () => expect(await dumpNorthbound(lab)).toBe(original));
    await nbctl('--wait=hv sync');
    await eventually(async () => expect(await toDb(guests.other)).toEqual(PORTS));
    expect(await member.list('network')).toEqual([]);
    const log = JSON.stringify(await admin.ok('GET', '/api/v1/activity?kind=adoption'));
    for (const verb of ['Adopted', 'Accepted the changes to', 'Released']) {
      expect(log).toContain(`${verb} port web of switch office`);
    }
  });

  test('a port that disappears is noticed, and is filtered again when it returns', async () => {
    web = await adopt({ name: 'web' });
    await enforced(web);
    await nbctl('lsp-del web');
    await reaches('failed', member, 'interface', web.id);
    expect((await adoptionOf(admin, web.id)).condition).toBe('missing');
    await eventually(async () =>
      expect(await nbctl('list Address_Set')).not.toContain('10.7.0.11'),
    );

    await lab.nbctl('lsp-add', 'office', 'web', '--', 'lsp-set-addresses', 'web', WEB_ADDRESSES);
    await enforced(web);
    expect((await member.status('interface', web.id)).reason).toMatch(/made again/);
    expect(await toWeb()).toEqual([80]);
    await admin.ok('POST', acceptPath(web.id), {});
    expect((await adoptionOf(admin, web.id)).condition).toBe('intact');
  });

  test('a renamed port stays filtered, and one that moves to another switch is shut', async () => {
    await nbctl('set Logical_Switch_Port web name=www');
    await eventually(async () => expect((await adoptionOf(admin, web.id)).port?.name).toBe('www'));
    expect([await pinOf('www'), (await unmanaged(admin)).www]).toEqual([WEB_ADDRESSES, undefined]);
    await nbctl('set Logical_Switch_Port www name=web');

    const uuid = (await nbctl('get Logical_Switch_Port web _uuid')).trim();
    const move = (from: string, to: string) =>
      nbctl(
        `remove Logical_Switch ${from} ports ${uuid} -- add Logical_Switch ${to} ports ${uuid}`,
      );
    await nbctl('ls-add annex');
    await move('office', 'annex');
    await eventually(async () => expect(await pinOf('web')).not.toContain('52:54'));
    expect(outcome(await admin.call('POST', acceptPath(web.id), {}))).toBe('409 Conflict');
    await move('annex', 'office');
    await eventually(async () => expect(await pinOf('web')).toBe(WEB_ADDRESSES));
  });

  test('two projects cannot both adopt one port, nor does sharing a network divert one', async () => {
    await admin.update('network', web.network_id, { shared: true });
    const ours = request([{ name: 'other' }]);
    const theirs = { ports: ours.ports, project_id: admin.projectId };
    const replies = await Promise.all(
      [ours, theirs].map((body) => admin.call('POST', ADOPTIONS, body)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 404]);
    expect(await adopt({ name: 'leased' })).toMatchObject({ project_id: member.projectId });

    const { adoptions } = await admin.ok('GET', ADOPTIONS);
    const interface_ids = adoptions.map((each) => each.interface_id).filter((id) => id !== web.id);
    await admin.ok('POST', RELEASE, { interface_ids });
  });

  test('our pin is never mistaken for what the owner had', async () => {
    const notes = () =>
      nbctl('--bare --columns=_uuid find Address_Set external_ids:"portcullis:pin"!=""');
    await eventually(async () => expect((await notes()).trim()).toHaveLength(36));
    const note = (await notes()).trim();
    await nbctl(`destroy Address_Set ${note}`);
    await eventually(async () => expect((await notes()).trim()).toBe(note));

    await admin.ok('POST', RELEASE, { interface_ids: [web.id] });
    await eventually(async () => expect(await notes()).toBe(''));
    expect(await pinOf('web')).toBe('');
  });
});
