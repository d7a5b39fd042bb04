import { expect, test } from 'vitest';

import { neutronRoutes } from '@/lib/api/neutron/routes';

import { type Json, outcome, pathOf } from '../../support/client';
import { type Cast, MINIMAL } from './cast';

/** As JSON text, since JavaScript cannot write all of them. */
const ODD_VALUES = [
  ...['"a\\u0000b"', '"\\ud800"', '"🔥"', '""', '1e999', '-1', '99999999999999999999'],
  ...['null', 'true', '["\\u0000"]', '[{"ip_address": "\\ud800"}]', '{"not": "x"}'],
];

const ODD_QUERY_VALUES = [
  ...['%00', '%ED%A0%80', '%', '%5C', '99999999999', ','],
  ...['0000-01-01', '9999-12-31T23:59:59-10:00'],
];

export function oddInput(cast: Cast) {
  const attributesOf = async (name: string) => {
    const { paths } = await cast.anonymous.ok('GET', '/api/openapi.json');
    const { schema } = paths[pathOf(name)].post.requestBody.content['application/json'];
    return Object.keys(schema.anyOf[0].properties[name].properties);
  };
  const newShare = async () => ({
    object_type: 'port_group',
    object_id: (await cast.admin.create('port_group')).id,
    action: 'access_as_shared',
    target_project: cast.stranger.projectId,
  });

  test.each([...Object.keys(MINIMAL), 'rbac_policy'])(
    'no odd value in any attribute of a %s fails the server, and no NUL is accepted',
    async (name) => {
      const { admin } = cast;
      const valid = await (MINIMAL[name] ?? newShare)(admin);
      const keys = await attributesOf(name);
      expect(keys).toEqual(expect.arrayContaining(['project_id', ...Object.keys(valid)]));

      for (const key of keys) {
        for (const value of ODD_VALUES) {
          const body = JSON.stringify({ [name]: { ...valid, [key]: '?' } }).replace('"?"', value);
          const reply = await admin.call('POST', pathOf(name), body);
          if (value.includes('\\u')) expect(reply.status, body).toBe(400);
          if (reply.status === 201) await admin.delete(name, reply.body[name].id);
        }
      }
    },
  );

  test('no odd value in any list parameter fails the server', async () => {
    const tried = new Set<string>();
    for (const { path, query } of neutronRoutes.filter((route) => route.query?.limit)) {
      const fresh = Object.keys(query!).filter((key) => !tried.has(key));
      for (const key of fresh) {
        tried.add(key);
        for (const value of ODD_QUERY_VALUES) {
          const { status } = await cast.admin.call('GET', `${path}?${key}=${value}&limit=1`);
          expect([200, 400]).toContain(status);
        }
      }
    }
    expect(tried).toContain('changed_since');
  });

  test.each(['%00', '%ED%A0%80', '%', '%F0%9F%94%A5', "'%20OR%201=1", 'x'.repeat(5000)])(
    'an odd id finds nothing (%#)',
    async (id) => {
      for (const collection of ['port-groups', 'rbac-policies', 'quotas']) {
        const { status } = await cast.admin.call('DELETE', `/v2.0/${collection}/${id}`);
        expect([400, 404]).toContain(status);
      }
    },
  );

  test.each([
    '🔥'.repeat(255),
    '\uFEFF padded \n',
    'עברית é \u202E',
    `"; DROP TABLE networks; -- \\ {a,b} $1 <b>`,
    'NULL',
  ])('text comes back as it was written (%#)', async (text) => {
    const tags = [text.replace(',', '')];
    const { id } = await cast.member.create('network', { name: text, description: text, tags });
    const found: Json[] = await cast.member.list('network', `name=${encodeURIComponent(text)}`);
    expect(found).toMatchObject([{ id, name: text, description: text, tags }]);
  });

  test.each([
    ['\uFEFF{"network": {}}', '201'],
    ['null', '400 HTTPBadRequest'],
    ['[]', '400 HTTPBadRequest'],
    ['{"network": null}', '400 HTTPBadRequest'],
    ['{"network": []}', '400 HTTPBadRequest'],
    ['{"networks": {}}', '400 HTTPBadRequest'],
    ['{"networks": [null]}', '400 HTTPBadRequest'],
    ['{"network": {"__proto__": {"name": "x"}}}', '400 HTTPBadRequest'],
    ['{"network": {"\\u0000": 1}}', '400 HTTPBadRequest'],
    ['{"network": {}} trailing', '400 MalformedRequestBody'],
  ])('the body %s is %s', async (body, expected) => {
    expect(outcome(await cast.member.call('POST', '/v2.0/networks', body))).toBe(expected);
  });

  test('a body that is not UTF-8 is refused, not repaired', async () => {
    const response = await fetch(`${cast.member.url}/v2.0/networks`, {
      method: 'POST',
      headers: { 'x-auth-token': cast.member.token! },
      body: Buffer.from('{"network": {"name": "café"}}', 'latin1'),
    });
    expect(await response.json()).toMatchObject({ NeutronError: { type: 'MalformedRequestBody' } });
  });
}
