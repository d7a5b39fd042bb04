'use server';

import type { Target } from '@/lib/model/context';
import { applyToCluster } from '@/lib/resources/clusters/apply';
import { deleteBalancer, saveBalancer } from '@/lib/resources/clusters/forms';
import type { ApplyReport, Balancer, Cluster } from '@/lib/resources/clusters/schema';
import { createCluster, deleteCluster, updateCluster } from '@/lib/resources/clusters/write';

import { checkedId, checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function createClusterAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<Cluster>> {
  return perform(context, (write) => createCluster(write, body));
}

export async function updateClusterAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateCluster(write, checkedTarget(target), body));
}

/** Its balancers go with it, as the preview shows. */
export async function deleteClusterAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteCluster(write, checkedTarget(target), true), {
    refresh: false,
  });
}

/** A preview comes with its report, so that what is ignored can be seen before saving. */
export async function applyToClusterAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult & { report?: ApplyReport }> {
  let report: ApplyReport | undefined;
  const result = await perform(context, async (write) => {
    report = await applyToCluster(write, checkedTarget(target), body);
  });
  return { ...result, report };
}

/** Without `id`, it creates one. */
export async function saveBalancerAction(
  target: Target,
  id: string | null,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<Balancer>> {
  return perform(
    context,
    (write) =>
      saveBalancer(write, checkedTarget(target), body, id === null ? undefined : checkedId(id)),
    { settle: ({ interface_id }) => ({ kind: 'interface', id: interface_id }) },
  );
}

export async function deleteBalancerAction(
  target: Target,
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteBalancer(write, checkedTarget(target), checkedId(id)), {
    refresh: false,
  });
}
