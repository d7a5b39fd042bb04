import { withRoomForBlockList } from '../block-list-room';
import type { Route } from '../route';
import { neutronAgentRoutes } from './agents';
import { discoveryRoutes } from './discovery';
import { withDryRun } from './dry-run';
import { groupResources } from './group-resources';
import { logRoutes } from './logs';
import { networkResources } from './network-resources';
import { quotaRoutes } from './quotas';
import { replaceAddressesRoute } from './replace-addresses';
import { resourceRoutes } from './resource';

const resources = [...groupResources, ...networkResources];

const routes: Route[] = [
  ...resources.flatMap(resourceRoutes),
  ...logRoutes,
  ...quotaRoutes,
  ...neutronAgentRoutes,
  ...discoveryRoutes(resources),
].map(withDryRun);

export const neutronRoutes: Route[] = [...routes, replaceAddressesRoute].map((route) =>
  route.path.startsWith('/v2.0/address-groups') ? withRoomForBlockList(route) : route,
);
