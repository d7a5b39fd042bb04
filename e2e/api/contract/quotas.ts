import { beforeAll, beforeEach, expect, test } from 'vitest';

import { type Client, outcome, pathOf } from '../../support/client';
import { ABSENT_ID, type Cast, MINIMAL } from './cast';

const OBJECTS = {
  address_group: 1000,
  network: 100,
  port: 5000,
  port_group: 100,
  rbac_policy: 1000,
  security_group: 100,
  security_group_rule: 10_000,
  subnet: 100,
};
const DEFAULTS = { ...OBJECTS, flow: 200_000 };

export function quotas(cast: Cast) {
  let owner: Client;
  let path: string;
  const set = (quota: object) => cast.admin.call('PUT', path, { quota });
  const used = async (name: string): Promise<number> =>
    (await owner.ok('GET', `${path}/details`)).quota[name].used;
  const newShare = async () => ({
    object_type: 'port_group',
    object_id: (await owner.create('port_group')).id,
    action: 'access_as_shared',
    target_project: cast.neighbour.projectId,
  });

  beforeAll(async () => {
    owner = await cast.admin.addAccount();
    path = `/v2.0/quotas/${owner.projectId}`;
  });
  beforeEach(async () => void (await cast.admin.ok('DELETE', path)));

  test('an operator sets and resets limits, and the project reads them', async () => {
    await set({ network: 2147483647 });
    const quota = { ...DEFAULTS, network: 2147483647, port: -1 };
    expect((await set({ port: '-1' })).body).toEqual({ quota });
    expect(await owner.ok('GET', path)).toEqual({ quota });
    expect(await owner.ok('GET', `${path}/default`)).toEqual({ quota: DEFAULTS });
    expect((await owner.ok('GET', `${path}/details`)).quota.security_group_rule).toEqual({
      limit: 10_000,
      used: 4,
      reserved: 0,
    });
    expect((await cast.admin.ok('GET', '/v2.0/quotas')).quotas).toContainEqual({
      ...quota,
      project_id: owner.projectId,
      tenant_id: owner.projectId,
    });
    await cast.admin.ok('DELETE', path);
    expect(await owner.ok('GET', path)).toEqual({ quota: DEFAULTS });
  });

  test("a member neither sets limits nor reads another project's", async () => {
    const replies = [
      await owner.call('PUT', path, { quota: { port: -1 } }),
      await owner.call('DELETE', path),
      await owner.call('GET', '/v2.0/quotas'),
      await cast.stranger.call('GET', path),
      await cast.stranger.call('GET', `${path}/details`),
    ];
    expect(replies.map(outcome)).toEqual(Array(5).fill('403 PolicyNotAuthorized'));
    const unknown = await cast.admin.call('GET', `/v2.0/quotas/${ABSENT_ID}`);
    expect(outcome(unknown)).toBe('404 ProjectNotFound');
  });

  test.each([{ port: -2 }, { port: 2 ** 31 }, { port: 1.5 }, { port: null }, { router: 1 }])(
    '%j is refused',
    async (quota) => expect(outcome(await set(quota))).toBe('400 HTTPBadRequest'),
  );

  test.each(Object.keys(OBJECTS))('the limit on %s binds operators too', async (name) => {
    const prepare = MINIMAL[name] ?? newShare;
    const [first, second] = [await prepare(owner), await prepare(owner)];
    const limit = (await used(name)) + 1;
    await set({ [name]: limit });

    const plural = pathOf(name).slice('/v2.0/'.length).replaceAll('-', '_');
    const both = await owner.call('POST', pathOf(name), { [plural]: [first, second] });
    expect(outcome(both)).toBe('409 OverQuota');
    await owner.create(name, first);
    const byOperator = await cast.admin.tryCreate(name, { ...second, project_id: owner.projectId });
    expect(outcome(byOperator)).toBe('409 OverQuota');
    expect(await used(name)).toBe(limit);
  });

  test("a new group's own rules count, and a limit below the usage stops only creates", async () => {
    const [rule] = (await owner.create('security_group')).security_group_rules;
    await set({ security_group_rule: (await used('security_group_rule')) + 1 });
    expect(outcome(await owner.tryCreate('security_group'))).toBe('409 OverQuota');

    expect(outcome(await set({ security_group_rule: 0 }))).toBe('200');
    await owner.update('security_group_rule', rule.id, { protocol: 'tcp' });
    await owner.delete('security_group_rule', rule.id);
  });
}
