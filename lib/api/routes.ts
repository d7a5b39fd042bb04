import { adoptionRoutes } from './adoption/routes';
import { clusterRoutes } from './clusters/routes';
import { healthRoutes } from './health';
import { agentRoutes } from './hosts/agent-routes';
import { bindingRoutes } from './hosts/binding-routes';
import { chassisRoutes } from './hosts/chassis-routes';
import { hostRoutes } from './hosts/host-routes';
import { manifestRoutes } from './hosts/manifest-routes';
import { identityRoutes } from './identity/routes';
import { neutronRoutes } from './neutron/routes';
import { describeApi } from './openapi';
import { panelRoutes } from './panel/routes';
import type { Route } from './route';

export const ROUTES: readonly Route[] = [
  ...neutronRoutes,
  ...identityRoutes,
  ...panelRoutes,
  ...clusterRoutes,
  ...hostRoutes,
  ...chassisRoutes,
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
