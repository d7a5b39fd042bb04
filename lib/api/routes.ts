import { nameOutage } from '@/lib/services/outage';

import { adoptionRoutes } from './adoption/routes';
import { clusterRoutes } from './clusters/routes';
import { healthRoutes } from './health';
import { agentRoutes } from './hosts/agent-routes';
import { bindingRoutes } from './hosts/binding-routes';
import { hostRoutes } from './hosts/host-routes';
import { manifestRoutes } from './hosts/manifest-routes';
import { identityRoutes } from './identity/routes';
import { neutronRoutes } from './neutron/routes';
import { describeApi } from './openapi';
import { panelRoutes } from './panel/routes';
import type { Call, Route } from './route';

const TABLE: readonly Route[] = [
  ...neutronRoutes,
  ...identityRoutes,
  ...panelRoutes,
  ...clusterRoutes,
  ...hostRoutes,
  ...bindingRoutes,
  ...manifestRoutes,
  ...adoptionRoutes,
  ...agentRoutes,
  ...healthRoutes,
  {
    method: 'GET',
    path: '/api/openapi.json',
    tag: 'Server',
    summary: 'Describe every route, as OpenAPI 3.1',
    status: 200,
    isPublic: true,
    handle: ({ origin }) => describeApi(ROUTES, origin),
  },
];

export const ROUTES: readonly Route[] = TABLE.map(namingOutages);

/** Any statement of any route may be the one that finds the database gone. */
function namingOutages(route: Route): Route {
  const handle = async (call: Call): Promise<object | void> => route.handle(call);
  return { ...route, handle: (call: Call) => handle(call).catch(nameOutage) } as Route;
}
