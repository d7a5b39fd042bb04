import { ADMIN_NAME } from '@/lib/auth/oidc-claims';
import { newSecret } from '@/lib/auth/secrets';
import type { Write } from '@/lib/model/context';
import type { Store } from '@/lib/write/types';

import { grantRole } from './assignments';
import type { SignInContext } from './context';
import { lockIdentity, systemActor } from './guards';
import { createProject, listProjects, updateProject } from './projects';
import { createUser, listUsers, type NewUser, prepareUser, updateUser } from './users';

const PASSWORD_BYTES = 12;

export interface AdminPassword {
  /** Set when no password was given. It is stored only as a hash, so show it now. */
  generatedPassword?: string;
}

/** Creates user `admin` in project `admin` at the first start, and does nothing at later ones. */
export async function bootstrapAdmin(
  context: SignInContext,
  password?: string,
): Promise<AdminPassword> {
  if (await context.db.user.findFirst()) return {};
  return withAdmin(context, 'first start', password, async (write, admin) => {
    // Another server may have got here first.
    if (await write.db.user.findFirst()) return false;
    await restoreAdmin(write, admin);
    return true;
  });
}

/** Brings back whatever keeps `admin` out: its password, the user, its project or its role. */
export function resetAdminPassword(store: Store, password?: string): Promise<AdminPassword> {
  return withAdmin(store, 'reset-admin-password', password, async (write, admin) => {
    await restoreAdmin(write, admin);
    return true;
  });
}

async function withAdmin(
  store: Store,
  occasion: string,
  given: string | undefined,
  save: (write: Write, admin: NewUser) => Promise<boolean>,
): Promise<AdminPassword> {
  const actor = systemActor(occasion);
  const password = given || newSecret(PASSWORD_BYTES);
  const admin = await prepareUser(actor, { name: ADMIN_NAME, password, enabled: true });
  const saved = await store.write(actor, async (write) => {
    await lockIdentity(write);
    return save(write, admin);
  });
  return saved && !given ? { generatedPassword: password } : {};
}

async function restoreAdmin(write: Write, admin: NewUser): Promise<void> {
  const name = ADMIN_NAME;
  const [oldProject] = await listProjects(write, { name });
  const project = oldProject
    ? await updateProject(write, oldProject.id, { enabled: true })
    : await createProject(write, { name, description: "The operators' own project" });

  // An OIDC account that was renamed to admin must not gain the role along with the name.
  await write.db.oidcIdentity.deleteMany({ where: { user: { name } } });
  const fields = { ...admin, default_project_id: project.id };
  const [oldUser] = await listUsers(write, { name });
  const user = oldUser
    ? await updateUser(write, oldUser.id, fields)
    : await createUser(write, fields);
  await grantRole(write, { user_id: user.id, project_id: project.id, role: 'admin' });
}
