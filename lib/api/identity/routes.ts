import type { Route } from '@/lib/api/route';

import { credentialRoutes } from './credentials';
import { discoveryRoutes } from './discovery';
import { projectRoutes } from './projects';
import { roleRoutes } from './roles';
import { tokenRoutes } from './tokens';
import { userRoutes } from './users';

/** The part of Keystone's v3 API that OpenStack's clients need. */
export const identityRoutes: Route[] = [
  ...discoveryRoutes,
  ...tokenRoutes,
  ...projectRoutes,
  ...userRoutes,
  ...roleRoutes,
  ...credentialRoutes,
];
