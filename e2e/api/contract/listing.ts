import { beforeAll, expect, test } from 'vitest';

import { type Client, type Json, outcome, range } from '../../support/client';
import { ABSENT_ID, type Cast, idsOf } from './cast';

const GROUPS = [
  { name: 'a', tags: ['red'], description: 'tied' },
  { name: 'b', tags: ['red', 'blue'], description: 'tied' },
  { name: 'c', tags: ['blue'], description: 'tied', stateful: false },
  { name: 'e', tags: [], description: 'alone' },
];

export function listing(cast: Cast) {
  let owner: Client;
  const names = async (query: string) =>
    (await owner.list('security_group', query)).map(({ name }) => name).join(' ');

  beforeAll(async () => {
    owner = await cast.admin.addAccount();
    const created = await owner.ok('POST', '/v2.0/security-groups', { security_groups: GROUPS });
    for (const { id } of created.security_groups) await owner.addRule(id, range(22));
  });

  test.each([
    ['name=a', 'a'],
    ['name=A', ''],
    ['name=a&name=c', 'a c'],
    ['name=a&description=alone', ''],
    ['name=', 'a b c default e'],
    ['stateful=False', 'c'],
    ['shared=true&name=a', ''],
    ['revision_number=1', 'default'],
    ['tags=red,blue', 'b'],
    ['tags-any=red,blue', 'a b c'],
    ['not-tags=red,blue', 'a c default e'],
    ['not-tags-any=red,blue', 'default e'],
    ['changed_since=2000-01-01T00:00:00', 'a b c default e'],
    ['changed_since=2999-01-01', ''],
    [`tenant_id=${ABSENT_ID}`, ''],
    ['limit=0', 'a b c default e'],
    ['limit=2', 'a b'],
    ['limit=2&page_reverse=True', 'default e'],
    [`limit=2&marker=${ABSENT_ID}`, 'a b'],
  ])('?%s finds "%s"', async (query, expected) => {
    expect(await names(`${query}&sort_key=name&sort_dir=asc`)).toBe(expected);
  });

  test.each([
    ['limit=-1', '400 BadRequest'],
    ['limit=many', '400 BadRequest'],
    ['sort_key=name', '400 HTTPBadRequest'],
    ['sort_key=name&sort_dir=up', '400 HTTPBadRequest'],
    ['sort_key=colour&sort_dir=asc', '400 HTTPBadRequest'],
    ['colour=red', '400 HTTPBadRequest'],
    ['constructor=x', '400 HTTPBadRequest'],
    ['stateful=perhaps', '400 HTTPBadRequest'],
    ['revision_number=one', '400 HTTPBadRequest'],
    ['changed_since=yesterday', '400 HTTPBadRequest'],
  ])('?%s is %s', async (query, expected) => {
    expect(outcome(await owner.call('GET', `/v2.0/security-groups?${query}`))).toBe(expected);
  });

  test('the order is by id unless keys are given, and a marker needs a limit', async () => {
    const ids = idsOf(await owner.list('security_group'));
    expect(ids).toEqual(ids.toSorted());
    expect(idsOf(await owner.list('security_group', `marker=${ids[2]}`))).toEqual(ids);
    const twoKeys = 'sort_key=stateful&sort_dir=asc&sort_key=name&sort_dir=desc';
    expect(await names(twoKeys)).toBe('c e default b a');
  });

  test('fields picks attributes, on a list and on one object', async () => {
    const [group] = await owner.list('security_group', 'name=a&fields=id&fields=name&fields=nil');
    expect(group).toEqual({ id: expect.any(String), name: 'a' });
    const shown = await owner.ok('GET', `/v2.0/security-groups/${group.id}?fields=tags`);
    expect(shown).toEqual({ security_group: { tags: ['red'] } });
    expect(await owner.list('security_group', 'name=a&fields=id,name')).toEqual([{}]);
  });

  test('a protocol is found as it was written', async () => {
    expect(await owner.list('security_group_rule', 'protocol=tcp')).toHaveLength(4);
    expect(await owner.list('security_group_rule', 'protocol=6')).toEqual([]);
  });

  test.each([
    ['security_group', ''],
    ['security_group', 'sort_key=name&sort_dir=desc'],
    ['security_group', 'sort_key=description&sort_dir=asc&tags-any=red,blue'],
    ['security_group', 'sort_key=stateful&sort_dir=desc'],
    ['security_group_rule', 'sort_key=port_range_min&sort_dir=asc'],
    ['security_group_rule', 'sort_key=direction&sort_dir=desc&sort_key=protocol&sort_dir=asc'],
  ])('links lead through every %s once, both ways: %s', async (name, query) => {
    const walk = async (start: string, rel: string) => {
      const pages: string[][] = [];
      for (let search = start; search;) {
        const body = await owner.ok('GET', `/v2.0/${name.replaceAll('_', '-')}s${search}`);
        pages.push(idsOf(body[`${name}s`]));
        const link = body[`${name}s_links`].find((link: Json) => link.rel === rel);
        search = link ? new URL(link.href).search : '';
      }
      return pages;
    };
    const all = idsOf(await owner.list(name, query));
    const forwards = await walk(`?${query}&limit=2`, 'next');
    expect(forwards[0]).toHaveLength(2);
    expect(forwards.flat()).toEqual(all);
    const backwards = await walk(`?${query}&limit=2&page_reverse=true`, 'previous');
    expect(backwards.reverse().flat()).toEqual(all);
  });

  test("another project's object is no marker", async () => {
    const { id } = await cast.stranger.create('security_group', { name: 'bb' });
    expect(await names(`limit=2&marker=${id}&sort_key=name&sort_dir=asc`)).toBe('a b');
  });
}
