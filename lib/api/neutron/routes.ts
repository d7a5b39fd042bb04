import type { Route } from '../route';
import { neutronAgentRoutes } from './agents';
import { discoveryRoutes } from './discovery';
import { withDryRun } from './dry-run';
import { groupResources } from './group-resources';
import { logRoutes } from './logs';
import { networkResources } from './network-resources';
import { quotaRoutes } from './quotas';
import { resourceRoutes } from './resource';

const resources = [...groupResources, ...networkResources];

export const neutronRoutes: Route[] = [
  ...resources.flatMap(resourceRoutes),
  ...logRoutes,
  ...quotaRoutes,
  ...neutronAgentRoutes,
  ...discoveryRoutes(resources),
].map(withDryRun);
