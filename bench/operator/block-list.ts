import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

import { agentOf, enrolHost, startAgent } from '@/e2e/support/hosts';
import { addPolicy, deny } from '@/e2e/support/operator-policies';
import { plugIn, portsReached } from '@/e2e/support/packets';
import { startWorld, type World } from '@/e2e/support/world';
import type { Guest } from '@/lib/lab';
import type { Subject } from '@/lib/model/subject';

import { type Benchmark, type Figure, milliseconds } from '../support/benchmark';
import { median, timed } from '../support/measure';
import { times } from '../support/seed';

const [ENTRIES, CHANGES] = [50_000, 5];
const PATIENCE_MS = 300_000;

export const blockList: Benchmark = {
  title: 'a deny of 50,000 prefixes for all projects, on an OVN chassis with its agent',
  async run() {
    const world = await startWorld();
    const { token } = await enrolHost(world.server.admin, world.lab.chassis);
    const agent = await startAgent(world.lab, world.server.url, token);
    try {
      await until(
        async () => (await agentOf(world.server.admin, world.lab.chassis))?.state === 'live',
      );
      return await measure(world);
    } finally {
      await agent.stop();
      await world.stop();
    }
  },
};

/** The tests' ways to wait run only inside Vitest. */
async function until(isDone: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isDone())) {
    assert.ok(Date.now() < deadline, 'The lab did not come up.');
    await delay(100);
  }
}

async function measure(world: World): Promise<Figure[]> {
  const { lab, member, server } = world;
  const { admin, runtime } = server;
  const enforced = async (subject: Subject): Promise<void> => {
    const { state, reason } = await runtime.enforcement.settle(subject, PATIENCE_MS);
    assert.equal(state, 'enforced', reason);
  };
  const flows = async (): Promise<number> =>
    Number(
      /flow_count=(\d+)/.exec(
        await lab.run('ovs-ofctl', '-O', 'OpenFlow15', 'dump-aggregate', 'br-int'),
      )?.[1],
    );
  const group = await member.create('security_group');
  await member.addRule(group.id);
  const addHost = async (attributes = {}): Promise<{ guest: Guest; v4: string }> => {
    const port = await member.create('port', { network_id: world.network.id, ...attributes });
    const guest = await plugIn(lab, port);
    await until(async () => (await member.status('interface', port.id)).state === 'enforced');
    return { guest, v4: port.fixed_ips[0].ip_address };
  };
  const [client, target] = [await addHost(), await addHost({ security_groups: [group.id] })];

  // No two are neighbours, so that none can be merged. The client is the last entry.
  const addresses = times(
    ENTRIES - 1,
    (at) => `198.${18 + (at >> 15)}.${(at >> 7) & 255}.${(at & 127) * 2}/32`,
  );
  const list = await admin.create('address_group', { addresses });
  const subject = { kind: 'address_group', id: list.id } as const;
  const flowsBefore = await flows();
  const first = await timed(async () => {
    await addPolicy(admin, [deny({ remote_address_group_id: list.id })]);
    await enforced(subject);
  });
  const flowsWithList = await flows();

  const [calls, changes, flowChanges]: [number[], number[], number[]] = [[], [], []];
  for (let turn = 0; turn < 2 * CHANGES; turn++) {
    const isBlocked = turn % 2 === 0;
    const body = { addresses: isBlocked ? [...addresses, client.v4] : addresses };
    const before = await flows();
    changes.push(
      await timed(async () => {
        calls.push(
          await timed(() =>
            admin.ok('PUT', `/v2.0/address-groups/${list.id}/replace_addresses`, body),
          ),
        );
        await enforced(subject);
      }),
    );
    flowChanges.push(Math.abs((await flows()) - before));
    assert.deepEqual(await portsReached(client.guest, target.v4, [22]), isBlocked ? [] : [22]);
  }
  return [
    milliseconds('The deny, until enforced', first),
    { label: '  flows', value: flowsWithList - flowsBefore, unit: '' },
    milliseconds('Replacing the list with one entry changed', median(calls)),
    milliseconds('  until enforced', median(changes)),
    { label: '  flows that come or go', value: Math.max(...flowChanges), unit: '', target: 2 },
  ];
}
