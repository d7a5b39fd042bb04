import { expect, test } from 'vitest';

import { outcome } from '../../support/client';
import type { Cast } from './cast';

const LOGS = '/v2.0/log/logs';
const resource_type = 'security_group';

export function logs(cast: Cast) {
  test('an operator keeps logs, which go with their group and do not exist for a member', async () => {
    const { admin, member } = cast;
    const group = await member.create('security_group');
    const { log } = await admin.ok('POST', LOGS, { log: { resource_type, resource_id: group.id } });
    expect(log).toMatchObject({ event: 'ALL', enabled: true, target_id: null });
    await admin.ok('PUT', `${LOGS}/${log.id}`, { log: { enabled: false } });
    expect((await admin.ok('GET', `${LOGS}/${log.id}`)).log.enabled).toBe(false);
    expect((await admin.ok('GET', `${LOGS}?resource_id=${group.id}`)).logs).toHaveLength(1);
    expect(await admin.ok('GET', '/v2.0/log/loggable-resources')).toEqual({
      loggable_resources: [{ type: resource_type }],
    });

    expect((await member.ok('GET', LOGS)).logs).toEqual([]);
    expect((await member.call('GET', `${LOGS}/${log.id}`)).status).toBe(404);
    await member.delete('security_group', group.id);
    expect(outcome(await admin.call('GET', `${LOGS}/${log.id}`))).toBe('404 LogResourceNotFound');
  });

  test('a log names only what exists, and what it selects cannot be changed', async () => {
    const { admin } = cast;
    const create = async (log: object) =>
      outcome(await admin.call('POST', LOGS, { log: { resource_type, ...log } }));
    expect(await create({ resource_type: 'router' })).toBe('400 InvalidLogResourceType');
    expect(await create({ resource_id: crypto.randomUUID() })).toBe('404 ResourceNotFound');
    expect(await create({ target_id: crypto.randomUUID() })).toBe('404 TargetResourceNotFound');

    const { log } = await admin.ok('POST', LOGS, { log: { resource_type } });
    expect((await admin.call('PUT', `${LOGS}/${log.id}`, { log: { event: 'DROP' } })).status).toBe(
      400,
    );
    await admin.ok('DELETE', `${LOGS}/${log.id}`);
  });
}
