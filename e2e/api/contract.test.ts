import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { neutronRoutes } from '@/lib/api/neutron/routes';
import type { Route } from '@/lib/api/route';

import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { CheckedClient } from './checked-client';
import { addressGroups } from './contract/address-groups';
import type { Cast } from './contract/cast';
import { conventions } from './contract/conventions';
import { interfaces } from './contract/interfaces';
import { limits } from './contract/limits';
import { listing } from './contract/listing';
import { logs } from './contract/logs';
import { networks } from './contract/networks';
import { oddInput } from './contract/odd-input';
import { portGroups } from './contract/port-groups';
import { quotas } from './contract/quotas';
import { ruleEdits } from './contract/rule-edits';
import { rules } from './contract/rules';
import { securityGroups } from './contract/security-groups';
import { sharedNetworks } from './contract/shared-networks';
import { sharing } from './contract/sharing';
import { standardAttributes } from './contract/standard-attributes';

const SUITES = {
  conventions,
  'standard attributes': standardAttributes,
  listing,
  'security groups': securityGroups,
  rules,
  'editing a rule': ruleEdits,
  'port groups': portGroups,
  'address groups': addressGroups,
  sharing,
  'networks and subnets': networks,
  'provider and shared networks': sharedNetworks,
  interfaces,
  logs,
  quotas,
  limits,
  'odd input': oddInput,
};

// One file runs every suite, since the embedded database takes seconds to start.
describe.each(DATABASES)('on the %s database', (database) => {
  const cast = {} as Cast;
  const succeeded = new Set<Route>();
  let server: TestServer;

  beforeAll(async () => {
    server = await startTestServer({ database });
    cast.anonymous = new CheckedClient(server.anonymous);
    cast.admin = new CheckedClient(server.admin, succeeded);
    for (const name of ['member', 'neighbour', 'stranger'] as const) {
      cast[name] = await cast.admin.addAccount();
      const quota = { security_group: -1, port_group: -1, network: -1, subnet: -1 };
      await cast.admin.ok('PUT', `/v2.0/quotas/${cast[name].projectId}`, { quota });
    }
  });
  afterAll(() => server?.stop());

  for (const [name, suite] of Object.entries(SUITES)) describe(name, () => suite(cast));

  test('the suites above have seen every route under /v2.0 succeed', () => {
    const missed = neutronRoutes.filter((route) => route.path !== '/' && !succeeded.has(route));
    expect(missed.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
  });
});
