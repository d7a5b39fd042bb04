import type { Route } from '../route';
import { activityRoutes } from './activity-routes';
import { coverageRoute } from './coverage-route';
import { explainRoutes } from './explain-routes';
import { exportRoutes } from './export-routes';
import { findingRoutes } from './finding-routes';
import { guardrailRoutes } from './guardrail-routes';
import { importRoutes } from './import-routes';
import { instanceRoutes } from './instance-routes';
import { operatorPolicyRoutes } from './operator-policy-routes';
import { overridesRoute } from './overrides-route';
import { reachabilityRoute } from './reachability-route';
import { resolveRoutes } from './resolve-routes';
import { searchRoutes } from './search-routes';
import { statusRoutes } from './status-routes';
import { trafficRoutes } from './traffic-routes';
import { whoCanReachRoute } from './who-can-reach-route';

export const panelRoutes: Route[] = [
  ...statusRoutes,
  ...searchRoutes,
  ...resolveRoutes,
  ...explainRoutes,
  coverageRoute,
  whoCanReachRoute,
  overridesRoute,
  reachabilityRoute,
  ...trafficRoutes,
  ...findingRoutes,
  ...guardrailRoutes,
  ...operatorPolicyRoutes,
  ...importRoutes,
  ...exportRoutes,
  ...activityRoutes,
  ...instanceRoutes,
];
