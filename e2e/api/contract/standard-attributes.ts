import { describe, expect, test } from 'vitest';

import { outcome, pathOf } from '../../support/client';
import { ABSENT_ID, type Cast, createAny, idsOf } from './cast';

const STALE = '412 RevisionNumberConstraintFailed';

export function standardAttributes(cast: Cast) {
  describe.each([
    ['port_group', 'PortGroupNotFound'],
    ['security_group', 'SecurityGroupNotFound'],
    ['security_group_rule', 'SecurityGroupRuleNotFound'],
    ['address_group', 'AddressGroupNotFound'],
    ['network', 'NetworkNotFound'],
    ['subnet', 'SubnetNotFound'],
    ['port', 'PortNotFound'],
  ])('%s', (name, notFound) => {
    test('is created, shown, listed, updated and deleted, in its own project only', async () => {
      const { member, stranger } = cast;
      const created = await createAny(member, name, { description: 'first' });
      const { id } = created;
      expect(created).toMatchObject({
        project_id: member.projectId,
        tenant_id: member.projectId,
        revision_number: name === 'security_group_rule' ? 0 : 1,
        created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
        updated_at: created.created_at,
      });
      expect(await member.show(name, id)).toEqual(created);
      expect(await member.list(name, `id=${id}`)).toEqual([created]);

      expect(idsOf(await stranger.list(name))).not.toContain(id);
      const refusals = [
        await stranger.call('GET', `${pathOf(name)}/${id}`),
        await stranger.call('GET', `${pathOf(name)}/${id}/tags`),
        await stranger.tryUpdate(name, id, {}),
        await stranger.tryDelete(name, id),
        await member.tryDelete(name, ABSENT_ID),
      ];
      expect(new Set(refusals.map(outcome))).toEqual(new Set([`404 ${notFound}`]));

      expect(await member.update(name, id, { description: 'second' })).toEqual({
        ...created,
        description: 'second',
        revision_number: created.revision_number + 1,
        updated_at: expect.any(String),
      });
      await member.delete(name, id);
      expect(await member.list(name, `id=${id}`)).toEqual([]);
    });

    test('obeys If-Match', async () => {
      const { id, revision_number: first } = await createAny(cast.member, name);
      const guarded = async (method: string, revision: number, suffix = '') => {
        const body = method === 'PUT' ? { [name]: { description: 'changed' } } : undefined;
        const headers = { 'if-match': `revision_number=${revision}` };
        const path = `${pathOf(name)}/${id}${suffix}`;
        return outcome(await cast.member.call(method, path, body, headers));
      };
      expect(await guarded('PUT', first)).toBe('200');
      expect(await guarded('PUT', first)).toBe(STALE);
      expect(await guarded('PUT', first, '/tags/late')).toBe(STALE);
      expect(await guarded('DELETE', first)).toBe(STALE);
      expect(await guarded('DELETE', first + 1)).toBe('204');
    });

    test('has tags', async () => {
      const { member } = cast;
      const { id } = await createAny(member, name, { tags: ['old'] });
      const tags = `${pathOf(name)}/${id}/tags`;
      const odd = `${tags}/${encodeURIComponent('a/b ü%41.json')}`;
      expect(await member.ok('GET', tags)).toEqual({ tags: ['old'] });
      expect(await member.ok('PUT', tags, { tags: ['z', 'y'] })).toEqual({ tags: ['y', 'z'] });

      const steps = [];
      for (const method of ['GET', 'PUT', 'PUT', 'GET']) steps.push(await member.call(method, odd));
      expect(steps.map(outcome)).toEqual(['404 TagNotFound', '201', '201', '204']);
      expect((await member.show(name, id)).tags).toEqual(['a/b ü%41.json', 'y', 'z']);
      expect(outcome(await member.call('DELETE', odd))).toBe('204');
      expect(outcome(await member.call('DELETE', odd))).toBe('404 TagNotFound');

      await member.ok('DELETE', tags);
      expect(await member.ok('GET', tags)).toEqual({ tags: [] });
    });
  });

  test.each([
    ['a repeat', ['a', 'a']],
    ['a long one', ['t'.repeat(256)]],
    ['an empty one', ['']],
    ['a comma', ['a,b']],
    ['more than 50', Array.from({ length: 51 }, (_, index) => `t${index}`)],
  ])('tags with %s are refused', async (_, tags) => {
    const { id } = await cast.member.create('network');
    const reply = await cast.member.call('PUT', `/v2.0/networks/${id}/tags`, { tags });
    expect(outcome(reply)).toBe('400 InvalidInput');
  });

  test.each([
    ['revision_number=x', '400 BadRequest'],
    ['revision_number=-1', '400 BadRequest'],
    ['"etag"', '400 BadRequest'],
    ['"revision_number=1"', '204'],
    ['*', '204'],
  ])('If-Match: %s on a delete is %s', async (value, expected) => {
    const path = `/v2.0/networks/${(await cast.member.create('network')).id}`;
    const reply = await cast.member.call('DELETE', path, undefined, { 'if-match': value });
    expect(outcome(reply)).toBe(expected);
  });
}
