import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { ADOPTIONS, unmanaged } from '../adoption/support';
import { addGroup, type Stage, startStage } from '../chassis/stage';
import { type Json, outcome, range } from '../support/client';
import { eventually } from '../support/hosts';
import { portsReached } from '../support/packets';
import { openStreams } from '../support/streams';
import { reaches } from '../support/world';
import { trafficOf } from './support';

let stage: Stage;

beforeAll(async () => {
  stage = await startStage();
  await stage.startAgent('lab');
  await stage.lab.addBridge('br-old', { failMode: 'standalone' });
  await stage.lab.nbctl('ls-add', 'office');
});
afterAll(() => stage?.stop());

/** A guest that was running before Portcullis knew of it. */
async function addRunning(isOnOvn: boolean, number: number) {
  const { lab } = stage;
  const [name, mac, address] = [`vm${number}`, `52:54:00:00:09:${number}`, `10.9.0.${number}`];
  if (isOnOvn)
    await lab.nbctl(
      'lsp-add',
      'office',
      name,
      '--',
      'lsp-set-addresses',
      name,
      `${mac} ${address}`,
    );
  const guest = await lab.addGuest({
    name,
    device: name,
    interfaceId: name,
    mac,
    addresses: [`${address}/24`],
    bridge: isOnOvn ? undefined : 'br-old',
  });
  if (isOnOvn) await guest.waitUntilUp();
  await guest.listen({ tcp: [22, 80] });
  await eventually(async () => expect(await unmanaged(stage.admin)).toHaveProperty(name));
  const port = isOnOvn
    ? { name }
    : { name, host: 'lab', mac_address: mac, ip_addresses: [address] };
  return { guest, address, port };
}

async function monitor(port: object, group: string): Promise<string> {
  const { admin, member } = stage;
  const body = {
    project_id: member.projectId,
    security_groups: [group],
    enforcement_mode: 'monitor',
    ports: [port],
  };
  const { impact } = await admin.ok('POST', `${ADOPTIONS}?dry_run=true`, body);
  expect(
    impact.cases
      .flatMap(({ effects }: Json) => effects)
      .filter(({ effect }: Json) => effect === 'opens'),
  ).toEqual([]);
  const [{ id }] = (await admin.ok('POST', ADOPTIONS, { ...body, confirm: impact.token }))
    .interfaces;
  await reaches('monitoring', member, 'interface', id);
  return id;
}

describe.each([
  ['OVN', true, 10],
  ['a plain bridge', false, 20],
] as const)('on %s', (_, isOnOvn, first) => {
  test('enforcing keeps the older connections that the rules allow, though their server spoke first', async () => {
    const { lab, member } = stage;
    const [client, server] = [
      await addRunning(isOnOvn, first),
      await addRunning(isOnOvn, first + 1),
    ];
    const other = await addRunning(isOnOvn, first + 2);
    const streams = openStreams(lab);
    await streams.open('clock', [client, other], [other.address, 7000]);
    await streams.open('allowed', [client, server], [server.address, 5432], { protocol: 'tcp' });
    await streams.open('forbidden', [client, server], [server.address, 5433], { protocol: 'tcp' });

    const group = await addGroup(member, { hasEgress: false });
    const rule = await member.addRule(group, range(5432));
    const id = await monitor(server.port, group);
    expect(await streams.carrying('clock')).toEqual(['clock', 'allowed', 'forbidden']);
    await eventually(async () => {
      const { traffic } = await trafficOf(member, { interface_id: id, protocol: 'tcp' });
      expect(
        traffic.map((row: Json) => `${row.direction} ${row.port} ${row.verdict}`).sort(),
      ).toEqual(['ingress 5432 allowed', 'ingress 5433 would_drop']);
    });

    await member.update('port', id, { enforcement_mode: 'enforce' });
    await reaches('enforced', member, 'interface', id);
    expect(await streams.carrying('clock')).toEqual(['clock', 'allowed']);
    expect(outcome(await member.tryUpdate('port', id, { enforcement_mode: 'monitor' }))).toBe(
      '403 PolicyNotAuthorized',
    );

    await member.addRule(group, range(80));
    await reaches('enforced', member, 'interface', id);
    await eventually(async () =>
      expect(await streams.carrying('clock')).toEqual(['clock', 'allowed']),
    );

    await member.delete('security_group_rule', rule.id);
    await reaches('enforced', member, 'interface', id);
    expect(await streams.carrying('clock')).toEqual(['clock']);
  });
});

test("monitor mode never opens what the owner's ACLs keep shut, whatever the groups allow", async () => {
  const { lab, member } = stage;
  const [client, server] = [await addRunning(true, 30), await addRunning(true, 31)];
  await lab.nbctl(
    '--wait=hv',
    'acl-add',
    'office',
    'to-lport',
    '2',
    'outport == "vm31" && tcp.dst == 22',
    'drop',
  );
  const group = await addGroup(member);
  await member.addRule(group, range(22));

  const id = await monitor(server.port, group);
  expect(await portsReached(client.guest, server.address, [22, 80])).toEqual([80]);
  const { impact } = await member.ok('PUT', `/v2.0/ports/${id}?dry_run=true`, {
    port: { enforcement_mode: 'enforce' },
  });
  expect(impact.cases[0].effects).toContainEqual(
    expect.objectContaining({
      effect: 'opens',
      services: expect.objectContaining({ text: 'TCP 22' }),
    }),
  );
});

test("monitor mode is refused where its tracking would let replies past the owner's drops", async () => {
  const { admin, lab, member } = stage;
  const commands = 'ls-add stateless -- lsp-add stateless a -- lsp-add stateless b';
  await lab.nbctl(
    ...commands.split(' '),
    '--',
    'lsp-set-addresses',
    'a',
    '52:54:00:00:0a:01 10.10.0.1',
  );
  await lab.nbctl('acl-add', 'stateless', 'to-lport', '2000', 'outport == "b" && ip4', 'drop');
  await eventually(async () => expect((await unmanaged(admin)).b?.foreign_acls).toHaveLength(1));
  const { id: group } = await member.create('security_group', { stateful: false });
  const body = { project_id: member.projectId, security_groups: [group], ports: [{ name: 'a' }] };
  const { impact } = await admin.ok('POST', `${ADOPTIONS}?dry_run=true`, body);

  expect(
    outcome(await admin.call('POST', ADOPTIONS, { ...body, enforcement_mode: 'monitor' })),
  ).toBe('409 Conflict');
  const [{ id }] = (await admin.ok('POST', ADOPTIONS, { ...body, confirm: impact.token }))
    .interfaces;
  expect(outcome(await admin.tryUpdate('port', id, { enforcement_mode: 'monitor' }))).toBe(
    '409 Conflict',
  );
});
