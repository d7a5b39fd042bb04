import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import type { Host } from '../support/world';
import { addRules, BACKENDS, countFlows, scattered, times } from './support';

describe.each(BACKENDS)('on $backend', ({ bridge, start }) => {
  let world: Awaited<ReturnType<typeof start>>;
  let client: Host, stranger: Host;

  beforeAll(async () => {
    world = await start();
    [client, stranger] = [await world.addHost(), await world.addHost()];
  });
  afterAll(() => world?.stop());

  /** Gives two new members a group with these rules, and counts the flows that the rules add. */
  async function enforce(rules: object[]) {
    const { id } = await world.member.create('security_group');
    const add = () => world.addHost({ security_groups: [id] });
    const members = [await add(), await add()];
    const before = await countFlows(world.lab, bridge);
    await addRules(world.member, id, rules);
    const status = () => world.member.status('security_group', id);
    await expect.poll(status, { timeout: 120_000 }).toMatchObject({ state: 'enforced' });
    return { members, flows: (await countFlows(world.lab, bridge)) - before };
  }

  async function from(count: number) {
    const addresses = [`${client.v4}/32`, ...scattered(count - 1)];
    return {
      remote_address_group_id: (await world.member.create('address_group', { addresses })).id,
    };
  }

  async function expectOpen(
    members: Host[],
    open: number[],
    shut: number[],
    toStrangers: number[] = [],
  ) {
    for (const { v4 } of members) {
      expect(await portsReached(client.guest, v4, [...open, ...shut])).toEqual(open);
      expect(await portsReached(stranger.guest, v4, open)).toEqual(toStrangers);
    }
  }

  const threePorts = times(4200, (at) => range([1000 + 5 * at, 1002 + 5 * at]));
  const sampled = times(20, (at) => 1000 + 5 * (221 * at) + (at % 3));
  const between = [999, 1003, 11_004, 21_998];

  test('4,200 rules of three ports each admit their ports, and no others', async () => {
    const { members } = await enforce(threePorts);
    await expectOpen(members, sampled, between, sampled);
  });

  test('so do they when they name six addresses', async () => {
    const remote = await from(6);
    const { members } = await enforce(threePorts.map((ports) => ({ ...ports, ...remote })));
    await expectOpen(members, sampled, between);
  });

  test('50 rules that name 10,000 addresses take under 25,000 flows', async () => {
    const remote = await from(10_000);
    const { members, flows } = await enforce(
      times(50, (at) => ({ ...range(1000 + 37 * at), ...remote })),
    );
    expect(flows).toBeGreaterThan(10_000);
    expect(flows).toBeLessThan(25_000);
    await expectOpen(members, [1000, 1037, 2813], [1001, 2850]);
  });
});
