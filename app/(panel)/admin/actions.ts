'use server';

import { checkedId, perform, performInSteps } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import {
  createProject,
  createUser,
  deleteProject,
  deleteUser,
  grantRole,
  prepareUser,
  prepareUserChanges,
  type Project,
  revokeRole,
  updateProject,
  updateUser,
  type User,
} from '@/lib/services/identity';
import { resetQuota, updateQuota } from '@/lib/services/quotas/quotas';

export async function createProjectAction(input: unknown): Promise<ActionResult<Project>> {
  return perform((write) => createProject(write, input));
}

export async function updateProjectAction(
  id: string,
  input: unknown,
): Promise<ActionResult<Project>> {
  return perform((write) => updateProject(write, checkedId(id), input));
}

export async function deleteProjectAction(id: string): Promise<ActionResult> {
  return perform((write) => deleteProject(write, checkedId(id)), { refresh: false });
}

export async function updateQuotaAction(projectId: string, input: unknown): Promise<ActionResult> {
  return perform((write) => updateQuota(write, checkedId(projectId), input));
}

export async function resetQuotaAction(projectId: string): Promise<ActionResult> {
  return perform((write) => resetQuota(write, checkedId(projectId)));
}

export async function createUserAction(
  input: unknown,
  firstRole?: { project_id: string; role: string },
): Promise<ActionResult<User>> {
  return performInSteps(async (runtime, actor) => {
    const prepared = await prepareUser(actor, input);
    return runtime.write(actor, async (write) => {
      const user = await createUser(write, prepared);
      if (firstRole) await grantRole(write, { ...firstRole, user_id: user.id });
      return user;
    });
  });
}

export async function updateUserAction(id: string, input: unknown): Promise<ActionResult<User>> {
  return performInSteps(async (runtime, actor) => {
    const changes = await prepareUserChanges(actor, input);
    return runtime.write(actor, (write) => updateUser(write, checkedId(id), changes));
  });
}

export async function deleteUserAction(id: string): Promise<ActionResult> {
  return perform((write) => deleteUser(write, checkedId(id)), { refresh: false });
}

export async function grantRoleAction(input: unknown): Promise<ActionResult> {
  return perform((write) => grantRole(write, input));
}

export async function revokeRoleAction(input: unknown): Promise<ActionResult> {
  return perform((write) => revokeRole(write, input));
}
