import { expect, onTestFinished, test } from 'vitest';

import { app } from '../support/kubernetes';
import { startTestServer } from '../support/server';
import { addCluster, PATH } from './fixture';

const OWN_FRONTEND = { 'security-groups': 'edge', 'manage-backend-security-group-rules': 'true' };

/** The first hundred get a frontend group each. The rest name one, which halves their cost. */
const appAt = (at: number) => app(`app-${at}`, 30000 + 2 * at, at < 100 ? {} : OWN_FRONTEND);
const apps = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => appAt(from + at));

test(
  "1, 100 and 1,000 balancers leave one rule on the nodes' group",
  { timeout: 300_000 },
  async () => {
    const server = await startTestServer();
    onTestFinished(server.stop);
    const { member, nodes, apply, set } = await addCluster(server.admin);
    await member.create('security_group', { name: 'edge' });
    const rules = () =>
      member.list('security_group_rule', `security_group_id=${nodes.id}&direction=ingress`);

    for (const [from, to] of [
      [0, 1],
      [1, 100],
      [100, 1000],
    ]) {
      await apply(...apps(from, to));
      expect(await rules()).toMatchObject([
        { port_range_min: 30000, port_range_max: 30000 + 2 * (to - 1) },
      ]);
    }
    await set({ backend_port_mode: 'exact' });
    const [rule, ...others] = await rules();
    expect(others).toEqual([]);
    expect((await member.show('port_group', rule.port_group_id)).ports).toHaveLength(1000);
    expect(await member.ok('GET', `${PATH}/ports`)).toMatchObject({
      rules: 1,
      rules_with_a_group_each: 1000,
    });
  },
);
