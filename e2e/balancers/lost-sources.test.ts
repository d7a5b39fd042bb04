import { afterAll, beforeAll, expect, test } from 'vitest';

import { app, classParams, ingress, ingressClass } from '../support/kubernetes';
import { startTestServer, type TestServer } from '../support/server';
import { addCluster, messageOf } from './fixture';

const EDGE = 'k8s-edge-054a6b99ef';
const NARROW = ['tcp 80 from 192.0.2.0/24'];
const OPEN = ['tcp 80 from 0.0.0.0/0'];
const IN_GROUP = { 'group.name': 'edge' };
const OFFICE = { ...IN_GROUP, 'inbound-cidrs': '192.0.2.0/24' };
const web = ingress('web', OFFICE);
const api = (notes = {}) => app('api', 32331, { ...IN_GROUP, ...notes });

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

test('a group stays closed when the member that had its sources goes', async () => {
  const { apply, prune, tryApply, tryPrune, state } = await addCluster(server.admin);
  await apply(app('web', 31223, OFFICE), api());
  const deletionTimestamp = '2026-01-01T00:00:00Z';
  for (const reply of [
    await tryApply({ ...web, metadata: { ...web.metadata, deletionTimestamp } }),
    await tryApply({ ...web, spec: { ...web.spec, ingressClassName: 'nginx' } }),
    await tryApply(ingress('web', { ...OFFICE, 'group.name': 'other' })),
    await tryApply(ingress('web', { ...OFFICE, 'listen-ports': '[{"HTTP": 8080}]' })),
    await tryPrune(api()),
  ]) {
    expect(messageOf(reply)).toMatch(/^400 .*Ingress shop\/api.*port 80 would open to everyone/);
  }
  expect((await state()).rules[EDGE]).toEqual(NARROW);
  await prune(api({ 'inbound-cidrs': '0.0.0.0/0' }));
  expect((await state()).rules[EDGE]).toEqual(OPEN);
});

test('nor does it open when the member that had its security groups goes', async () => {
  const { member, apply, tryPrune } = await addCluster(server.admin);
  await member.create('security_group', { name: 'office' });
  await apply(app('web', 31223, { ...IN_GROUP, 'security-groups': 'office' }), api());
  expect(messageOf(await tryPrune(api()))).toMatch(/^400 .*port 80 would open to everyone/);
});

test('a member may drop its own sources, or go when no other relies on them', async () => {
  const { apply, prune, state } = await addCluster(server.admin);
  await apply(app('web', 31223, OFFICE), api());
  await apply(ingress('web', IN_GROUP));
  expect((await state()).rules[EDGE]).toEqual(OPEN);
  const apart = api({ 'listen-ports': '[{"HTTP": 8080}]' });
  await apply(web, apart);
  await prune(apart);
  expect((await state()).rules[EDGE]).toEqual(['tcp 8080 from 0.0.0.0/0']);
});

test('parameters that come without their class open nothing', async () => {
  const { apply, tryApply, state } = await addCluster(server.admin);
  const params = classParams('office', { inboundCIDRs: ['192.0.2.0/24'] });
  const refusal = /^400 .*IngressClass alb is neither.*IngressClassParams "office"/;
  expect(messageOf(await tryApply(api(), params))).toMatch(refusal);
  await apply(params);
  expect(messageOf(await tryApply(api()))).toMatch(refusal);
  await apply(api(), ingressClass('alb', 'office'));
  expect((await state()).rules[EDGE]).toEqual(NARROW);
});
