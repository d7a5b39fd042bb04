import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { followProgress, NDJSON } from '@/lib/formats/progress-lines';

import { type Json, outcome, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { groupNamed, importFile, sample, sheet } from './support';

describe.each(DATABASES)('importing, on %s', (database) => {
  let server: TestServer;
  beforeAll(async () => void (server = await startTestServer({ database })));
  afterAll(() => server.stop());

  test('a preview changes nothing, the import adds only the file, and a second run nothing', async () => {
    const member = await server.admin.addAccount();
    const file = sample('neutron.json');
    const preview = await importFile(member, file, 'dry_run=true');
    expect(preview.rules).toEqual({ create: 4, present: 0, remove: 0, unlisted: 0 });
    expect(await groupNamed(member, 'db')).toBeUndefined();

    await importFile(member, file, `token=${preview.impact.token}`);
    const [db, web] = [await groupNamed(member, 'db'), await groupNamed(member, 'web')];
    expect(db).toMatchObject({ description: 'Base de données', tags: ['prod'], stateful: true });
    expect(db.security_group_rules.map((rule: Json) => rule.direction)).toEqual([
      'ingress',
      'ingress',
    ]);
    const remotes = web.security_group_rules.map((rule: Json) => rule.remote_group_id);
    expect([web.stateful, remotes.sort()]).toEqual([false, [db.id, web.id].sort()]);

    await member.update('security_group', db.id, { name: 'renamed' });
    const before = [await member.list('security_group'), await server.runtime.db.activity.count()];
    expect((await importFile(member, file)).rules).toMatchObject({ create: 0, present: 4 });
    expect([await member.list('security_group'), await server.runtime.db.activity.count()]).toEqual(
      before,
    );
  });

  test('progress is reported batch by batch', async () => {
    const { url, token, projectId } = await server.admin.addAccount();
    const ports = Array.from({ length: 1600 }, (_, index) => index + 1).join(' ');
    const response = await fetch(`${url}/api/v1/import`, {
      method: 'POST',
      headers: { 'x-auth-token': token!, accept: NDJSON },
      body: sheet(`big,in,tcp,${ports},10.0.0.0/8`),
    });
    const seen: string[] = [];
    await followProgress<Json, Json>(response.body!, ({ stage, done }) =>
      seen.push(`${stage} ${done}`),
    );
    expect(seen).toEqual(['comparing 0', 'writing 1500', 'writing 1600', 'checking 1600']);
    const where = { project_id: projectId, protocol: 'tcp' };
    expect(await server.runtime.db.rule.count({ where })).toBe(1600);
  });

  if (database === 'embedded') return;

  test("what cannot be resolved is reported, and another project's group is not found", async () => {
    const member = await server.admin.addAccount();
    const foreign = await server.admin.create('security_group', { name: 'secret' });
    const file = sheet(
      `web,in,tcp,22,${foreign.id}`,
      'web,in,tcp,23,admin/secret',
      'web,out,any,,any',
    );
    expect(outcome(await member.call('POST', '/api/v1/import?strict=true', file))).toBe(
      '400 InvalidInput',
    );
    const { report, rules } = await importFile(member, file);
    expect(report.map(({ place, level }: Json) => `${place} ${level}`)).toEqual([
      'Row 2 skipped',
      'Row 3 skipped',
    ]);
    expect(rules.create).toBe(2);
  });

  test('an untouched default group gets exactly the file; one in use keeps its rules', async () => {
    const file = sheet('default,in,tcp,22,10.0.0.0/8');
    const [fresh, busy] = [await server.admin.addAccount(), await server.admin.addAccount()];
    await importFile(fresh, file);
    expect((await groupNamed(fresh, 'default')).security_group_rules).toMatchObject([range(22)]);

    await busy.create('port', { network_id: (await busy.createNetwork('10.0.0.0/24')).id });
    const added = await importFile(busy, file);
    expect(added.rules).toMatchObject({ create: 1, unlisted: 4, remove: 0 });
    expect(added.report[0].message).toContain('admits more than it says');
    const { impact } = await importFile(busy, file, 'dry_run=true&replace=true');
    expect(impact.cases[0].effects[0].text).toMatch(/^Closes/);
    expect(
      outcome(
        await busy.call(
          'POST',
          `/api/v1/import?token=${impact.token}`,
          sheet('default,in,udp,1,any'),
        ),
      ),
    ).toBe('409 ImpactChanged');
    await importFile(busy, file, `replace=true&token=${impact.token}`);
    expect((await groupNamed(busy, 'default')).security_group_rules).toMatchObject([range(22)]);
  });

  test('groups of one name are never made one, within a file or across two', async () => {
    const member = await server.admin.addAccount();
    const aws = (...ids: string[]) =>
      JSON.stringify({ SecurityGroups: ids.map((GroupId) => ({ GroupId, GroupName: 'web' })) });
    await importFile(member, aws('sg-1'));
    await importFile(member, aws('sg-2'));
    await importFile(member, aws('sg-1', 'sg-2', 'sg-3'));
    const names = (await member.list('security_group')).map(({ name }) => name).sort();
    expect(names).toEqual(['default', 'web', 'web (sg-2)', 'web (sg-3)']);
  });

  test('stateless rules do not go into a stateful group', async () => {
    const member = await server.admin.addAccount();
    await member.create('security_group', { name: 'web' });
    const { report } = await importFile(member, sample('neutron.json'));
    expect(report.filter(({ message }: Json) => message.includes('it is stateful'))).toHaveLength(
      2,
    );
    expect((await groupNamed(member, 'web')).security_group_rules).toHaveLength(2);
  });

  test('a fold makes port groups, and the unfolded file is then present', async () => {
    const member = await server.admin.addAccount();
    const file = sheet('web,in,tcp,80 443 8080,any', 'web,in,udp,53,10.0.0.0/8');
    const { fold } = await importFile(member, file, 'fold=true');
    expect(fold).toEqual({ before: 7, after: 3, port_groups: 1 });
    expect(await member.list('port_group')).toMatchObject([{ ports: [80, 443, 8080].map(range) }]);
    expect((await importFile(member, file, 'replace=true')).rules).toMatchObject({
      create: 0,
      remove: 0,
    });
  });

  test('a shortfall stops everything, and only an operator can raise the quota', async () => {
    const member = await server.admin.addAccount();
    const operator = await server.admin.addAccount('admin', member.account);
    await operator.ok('PUT', `/v2.0/quotas/${member.projectId}`, {
      quota: { security_group_rule: 5 },
    });
    const file = sheet('web,in,tcp,80 443,any');
    const { shortfalls, impact } = await importFile(member, file, 'dry_run=true');
    expect([shortfalls, impact]).toEqual([
      [{ resource: 'security_group_rule', limit: 5, needed: 8 }],
      undefined,
    ]);
    expect(outcome(await member.call('POST', '/api/v1/import', file))).toBe('409 OverQuota');
    expect(outcome(await member.call('POST', '/api/v1/import?raise_quota=true', file))).toBe(
      '403 PolicyNotAuthorized',
    );
    expect(await groupNamed(member, 'web')).toBeUndefined();
    await importFile(operator, file, 'raise_quota=true');
    expect((await groupNamed(member, 'web')).security_group_rules).toHaveLength(4);
  });

  test('two imports of one file at once make it once', async () => {
    const member = await server.admin.addAccount();
    const both = await Promise.all([1, 2].map(() => importFile(member, sample('aws-groups.json'))));
    expect(both.map(({ rules }) => rules.create).sort()).toEqual([0, 7]);
  });

  test('a group that is found by its id under another name is pointed out', async () => {
    const member = await server.admin.addAccount();
    const file = (name: string) =>
      `group id,group,direction,protocol,remote\n1,${name},ingress,icmp,any`;
    const warnings = async (name: string) =>
      JSON.stringify((await importFile(member, file(name))).report);
    await warnings('web');
    expect(await warnings('web')).toBe('[]');
    expect(await warnings('db')).toMatch(/db.*has the id of .*web/);
  });

  test('an import can be undone', async () => {
    const member = await server.admin.addAccount();
    await importFile(member, sample('spreadsheet.csv'), 'fold=true');
    const { id } = await server.runtime.db.activity.findFirstOrThrow({
      orderBy: { sequence: 'desc' },
    });
    await member.ok('POST', `/api/v1/activity/${id}/undo`, {});
    expect([(await member.list('security_group')).length, await member.list('port_group')]).toEqual(
      [1, []],
    );
  });

  test('a file over the limit is refused', async () => {
    const reply = await server.admin.call('POST', '/api/v1/import', ' '.repeat(50 * 2 ** 20 + 1));
    expect(outcome(reply)).toBe('413 RequestEntityTooLarge');
  });
});
