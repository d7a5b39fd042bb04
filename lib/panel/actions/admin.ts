'use server';

// eslint-disable-next-line no-restricted-imports -- `leaveIfShown` must leave its project.
import { redirect, RedirectType } from 'next/navigation';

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
} from '@/lib/identity';
import { resetQuota, updateQuota } from '@/lib/resources/common/quotas';

import { checkedId, perform, performInSteps } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function createProjectAction(
  input: unknown,
  context: ActionContext,
): Promise<ActionResult<Project>> {
  return perform(context, (write) => createProject(write, input));
}

export async function updateProjectAction(
  id: string,
  input: unknown,
  context: ActionContext,
): Promise<ActionResult<Project>> {
  const result = await perform(context, (write) => updateProject(write, checkedId(id), input));
  if (result.ok && !result.value.enabled) leaveIfShown(id, context);
  return result;
}

export async function deleteProjectAction(
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  const result = await perform(context, (write) => deleteProject(write, checkedId(id)), {
    refresh: false,
  });
  if (result.ok) leaveIfShown(id, context);
  return result;
}

/** A project that is disabled or deleted has no pages, so the operator goes on in another. */
function leaveIfShown(id: string, { projectId }: ActionContext): void {
  if (id === projectId) redirect('/admin/projects', RedirectType.replace);
}

export async function updateQuotaAction(
  projectId: string,
  input: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateQuota(write, checkedId(projectId), input));
}

export async function resetQuotaAction(
  projectId: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => resetQuota(write, checkedId(projectId)));
}

export async function createUserAction(
  input: unknown,
  firstRole: { project_id: string; role: string } | undefined,
  context: ActionContext,
): Promise<ActionResult<User>> {
  return performInSteps(context, async (runtime, actor) => {
    const prepared = await prepareUser(actor, input);
    return runtime.write(actor, async (write) => {
      const user = await createUser(write, prepared);
      if (firstRole) await grantRole(write, { ...firstRole, user_id: user.id });
      return user;
    });
  });
}

export async function updateUserAction(
  id: string,
  input: unknown,
  context: ActionContext,
): Promise<ActionResult<User>> {
  return performInSteps(context, async (runtime, actor) => {
    const changes = await prepareUserChanges(actor, input);
    return runtime.write(actor, (write) => updateUser(write, checkedId(id), changes));
  });
}

export async function deleteUserAction(id: string, context: ActionContext): Promise<ActionResult> {
  return perform(context, (write) => deleteUser(write, checkedId(id)), { refresh: false });
}

export async function grantRoleAction(
  input: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => grantRole(write, input));
}

export async function revokeRoleAction(
  input: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => revokeRole(write, input));
}
