import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { z } from 'zod';

import { ROUTES } from '@/lib/api/routes';

import { type Json, outcome } from '../../support/client';
import { ABSENT_ID, type Cast } from './cast';

const GROUPS = '/v2.0/security-groups';

export function conventions(cast: Cast) {
  test('the root lists the version to anyone, and the rest needs a token', async () => {
    const { anonymous } = cast;
    expect((await anonymous.ok('GET', '/')).versions).toEqual([
      { id: 'v2.0', status: 'CURRENT', links: [{ rel: 'self', href: `${anonymous.url}/v2.0/` }] },
    ]);
    expect(outcome(await anonymous.call('GET', GROUPS))).toBe('401 Unauthorized');
    const forged = await anonymous.call('GET', GROUPS, undefined, { 'x-auth-token': 'guess' });
    expect(outcome(forged)).toBe('401 Unauthorized');
  });

  test('every collection that /v2.0 links to can be listed', async () => {
    const { resources } = await cast.member.ok('GET', '/v2.0/');
    expect(resources).toHaveLength(8);
    expect(await cast.member.ok('GET', '/v2.0')).toEqual({ resources });
    for (const { collection, links } of resources) {
      const listed = await cast.member.ok('GET', new URL(links[0].href).pathname);
      expect(listed).toEqual({ [collection]: expect.any(Array) });
    }
  });

  test.each([
    ...['port-group', 'rbac-port-group', 'security-groups-port-group'],
    ...['security-group', 'stateful-security-group', 'rbac-security-groups'],
    ...['address-group', 'rbac-address-group', 'allowed-address-pairs', 'port-security'],
    ...['ip-substring-filtering', 'quotas', 'sorting', 'pagination'],
  ])('the extension %s is advertised', async (alias) => {
    const { extension } = await cast.member.ok('GET', `/v2.0/extensions/${alias}`);
    expect(extension.alias).toBe(alias);
    expect((await cast.member.ok('GET', '/v2.0/extensions')).extensions).toContainEqual(extension);
  });

  test.each([`${GROUPS}/`, `${GROUPS}.json`, '/v2.0/security_groups'])(
    '%s is another spelling',
    async (path) => {
      expect(await cast.member.ok('GET', path)).toEqual(await cast.member.ok('GET', GROUPS));
    },
  );

  test.each<[string, string, unknown, string]>([
    ['POST', GROUPS, { security_group: { colour: 'red' } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { id: ABSENT_ID } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { name: 7 } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { name: null } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { description: null } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { name: 'n'.repeat(256) } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: { description: 'd'.repeat(256) } }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_group: {}, stateful: false }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { name: 'no envelope' }, '400 HTTPBadRequest'],
    ['POST', GROUPS, { security_groups: [] }, '400 HTTPBadRequest'],
    ['POST', '/v2.0/ports', { port: {} }, '400 HTTPBadRequest'],
    ['POST', GROUPS, '{"security_group": ', '400 MalformedRequestBody'],
    ['POST', GROUPS, '', '400 MalformedRequestBody'],
    ['GET', '/v2.0/routers', undefined, '404 HTTPNotFound'],
    ['GET', '/v2.0/extensions/router', undefined, '404 HTTPNotFound'],
    ['GET', `${GROUPS}/default`, undefined, '404 SecurityGroupNotFound'],
    ['PATCH', `${GROUPS}/${ABSENT_ID}`, {}, '405 HTTPMethodNotAllowed'],
  ])('%s %s with %j is %s', async (method, path, body, expected) => {
    const reply = await cast.member.call(method, path, body);
    expect(outcome(reply)).toBe(expected);
    expect(reply.body.NeutronError).toMatchObject({ message: expect.any(String), detail: '' });
    expect(reply.headers.get('content-type')).toBe('application/json');
    expect(reply.headers.get('x-openstack-request-id')).toMatch(/^req-[\da-f-]{36}$/);
  });

  test('a refusal names every bad field', async () => {
    const { body } = await cast.member.tryCreate('network', { name: 1, mtu: 'large', size: 2 });
    const fields = body.NeutronError.fields.map(({ field }: Json) => field);
    expect(fields).toEqual(['name', 'mtu', 'size']);
  });

  test('only an operator creates for another project', async () => {
    const { admin, member, neighbour } = cast;
    const project_id = neighbour.projectId;
    expect(outcome(await member.tryCreate('network', { project_id }))).toBe('400 HTTPBadRequest');
    const disagreeing = await admin.tryCreate('network', {
      project_id,
      tenant_id: admin.projectId,
    });
    expect(outcome(disagreeing)).toBe('400 HTTPBadRequest');
    const unknown = await admin.tryCreate('network', { project_id: ABSENT_ID });
    expect(outcome(unknown)).toBe('404 ProjectNotFound');

    const { id } = await admin.create('network', { tenant_id: project_id });
    expect(await neighbour.show('network', id)).toMatchObject({ project_id });
  });

  test('a bulk create is whole or nothing, and says which item is at fault', async () => {
    const create = (...security_groups: object[]) =>
      cast.member.call('POST', GROUPS, { security_groups });
    const refused = await create({ name: 'bulk' }, { name: 'default' });
    expect(refused.body.NeutronError.message).toMatch(/^Item 2 of 2: /);
    expect(await cast.member.list('security_group', 'name=bulk')).toEqual([]);

    expect((await create({ name: 'bulk' }, { security_group: { name: 'bulk' } })).status).toBe(201);
    expect(await cast.member.list('security_group', 'name=bulk')).toHaveLength(2);
  });

  test('/api/openapi.json is valid OpenAPI 3.1, with one operation for each route', async () => {
    const document = await cast.anonymous.ok('GET', '/api/openapi.json');
    const validator = new Validator();
    expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
    expect(validator.version).toBe('3.1');

    const operations = Object.values<Json>(document.paths).flatMap(Object.values);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
  });

  test('/api/openapi.json describes the reply to a dry run', async () => {
    const { paths, components } = await cast.anonymous.ok('GET', '/api/openapi.json');
    const { post } = paths[GROUPS];
    const { put, delete: remove } = paths[`${GROUPS}/{id}`];
    const schemaOf = ({ responses }: Json) => responses[200].content['application/json'].schema;
    const impact = { $ref: '#/components/schemas/DryRun' };
    expect([schemaOf(post), schemaOf(remove)]).toEqual([impact, impact]);
    expect(schemaOf(put).anyOf).toContainEqual(impact);

    const reply = await cast.member.ok('POST', `${GROUPS}?dry_run=true`, { security_group: {} });
    expect(z.fromJSONSchema(components.schemas.DryRun).parse(reply)).toEqual(reply);
  });
}
