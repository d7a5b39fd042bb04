import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { unmanaged } from '../adoption/support';
import { icmpv6 } from '../flows/frames';
import { outcome } from '../support/client';
import { agentOf, enrolHost, eventually, startAgent } from '../support/hosts';
import { reaches } from '../support/world';
import { delivered, type Peer, type Stage, startStage } from './stage';

let stage: Stage;
let rogue: Peer;
let router: Peer;
let victim: Peer;

const hv2 = () => stage.lab.hypervisor('hv2');
const cutsOn = (name: string) => stage.server.runtime.enforcement.agents.cutsConnectionsOn(name);

async function guards() {
  const flows = await hv2().run('ovs-ofctl', '--no-stats', 'dump-flows', 'br-int', 'table=0,icmp6');
  return flows.match(/in_port=\d+,icmp_type=13[47]/g)?.sort() ?? [];
}

async function advertises(from: Peer) {
  const allNodes = { mac: '33:33:00:00:00:01', ip: 'ff02::1' };
  const cases = { advertisement: (mark: Buffer) => icmpv6(from[6], allNodes, 134, mark) };
  return (await delivered(stage.lab, from, victim, cases)).length > 0;
}

/** ovn-controller clears the bridge some time after either daemon starts. This waits for that, and for the guards. */
async function restartDaemon(name: 'controller' | 'vswitchd', whileDown = async () => {}) {
  const before = await guards();
  expect(before).toHaveLength(4);
  const marker = 'table=250';
  await hv2().run('ovs-ofctl', 'add-flow', 'br-int', `${marker},actions=drop`);
  await hv2().stopDaemon(name);
  await whileDown();
  await hv2().startDaemon(name);
  await eventually(async () => {
    const flows = await hv2().run('ovs-ofctl', 'dump-flows', 'br-int');
    expect([flows.includes(marker), flows.includes('table=65')]).toEqual([false, true]);
  });
  await stage.lab.nbctl('--wait=hv', 'sync');
  await eventually(async () => expect(await guards()).toEqual(before));
}

const expectGuarded = () =>
  eventually(async () =>
    expect([await advertises(router), await advertises(rogue)]).toEqual([true, false]),
  );

beforeAll(async () => {
  stage = await startStage();
  rogue = await stage.addPeer('hv2');
  router = await stage.addPeer('hv2', { dhcp_ra_guard: false });
  victim = await stage.addPeer('lab');
});
afterAll(() => stage?.stop());

test('a host that is not named after its chassis is told so, and is not waited for', async () => {
  const { token } = await enrolHost(stage.admin, 'other-name');
  const agent = await startAgent(hv2(), stage.server.url, token);
  await eventually(async () =>
    expect((await agentOf(stage.admin, 'other-name')).chassis).toEqual({
      name: 'hv2',
      hostname: 'hv2',
      is_served: false,
      problem: expect.stringContaining('named hv2'),
    }),
  );
  expect([cutsOn('hv2'), await guards()]).toEqual([false, []]);
  await agent.stop();
  await reaches('enforced', stage.member, 'interface', rogue.id);
});

test("it adds its flows to OVN's, and changes none but those of the default deny", async () => {
  const dump = async () => {
    const flows = await hv2().run('ovs-ofctl', '--no-stats', '--sort', 'dump-flows', 'br-int');
    return flows.split('\n').filter((flow) => !/priority=(40000|200[01]),/.test(flow));
  };
  await stage.lab.nbctl('--wait=hv', 'sync');
  const before = await dump();
  await stage.startAgent('hv2');
  await reaches('enforced', stage.member, 'interface', rogue.id);
  expect([await advertises(router), await advertises(rogue)]).toEqual([true, false]);
  expect(await dump()).toEqual(before);
  expect([cutsOn('hv2'), cutsOn('lab')]).toEqual([true, false]);
  expect((await agentOf(stage.admin, 'hv2')).chassis).toMatchObject({
    is_served: true,
    problem: null,
  });
});

test("an interface bound to its host stays on OVN, and OVN's bridge is not the agent's to guard", async () => {
  const bound = await stage.addPeer('hv2', { 'binding:host_id': 'hv2' });
  const port = await stage.admin.show('port', bound.id);
  expect(port['binding:vif_details'].bridge_name).toBe('br-int');
  expect(await stage.lab.nbctl('lsp-get-up', bound.id)).toContain('up');
  expect(await unmanaged(stage.admin)).not.toHaveProperty(bound.device);
  const mapping = { network_id: stage.onOvn.id, bridge: 'br-int' };
  const refusal = await stage.admin.call('POST', '/api/v1/hosts/hv2/mappings', mapping);
  expect(outcome(refusal)).toMatch(/NotEnforceable/);
});

test('the guards come back after ovn-controller has cleared the bridge', async () => {
  await restartDaemon('controller');
  await expectGuarded();
});

test('a switch that is down fails the status, and gets its guards back', async () => {
  await restartDaemon('vswitchd', async () => {
    await reaches('failed', stage.member, 'interface', rogue.id);
    expect(cutsOn('hv2')).toBe(false);
  });
  await reaches('enforced', stage.member, 'interface', rogue.id);
});

test('with no server it restores what it knew, and guards all of ours if that is damaged', async () => {
  const { stop, stateDir } = stage.agents.get('hv2')!;
  const [file, known] = [join(stateDir, 'chassis.json'), await guards()];
  await stop();
  const restart = async () => {
    await hv2().run('ovs-ofctl', 'del-flows', 'br-int', 'table=0,icmp6');
    const agent = await startAgent(hv2(), stage.server.url, 'no-token-of-theirs', { stateDir });
    await agent.stop();
    return guards();
  };
  expect(await restart()).toEqual(known);
  await writeFile(file, (await readFile(file, 'utf8')).slice(0, 20));
  expect(await restart()).toHaveLength(known.length + 2);
});
