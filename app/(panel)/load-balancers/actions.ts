'use server';

import { checkedId, checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
import { applyToCluster } from '@/lib/services/clusters/apply';
import { deleteBalancer, saveBalancer } from '@/lib/services/clusters/forms';
import type { ApplyReport, Balancer, Cluster } from '@/lib/services/clusters/schema';
import { createCluster, deleteCluster, updateCluster } from '@/lib/services/clusters/write';
import type { Target } from '@/lib/services/context';

export async function createClusterAction(body: unknown): Promise<ActionResult<Cluster>> {
  return perform((write) => createCluster(write, body));
}

export async function updateClusterAction(
  target: Target,
  body: unknown,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => updateCluster(write, checkedTarget(target), body), { intent });
}

/** Its balancers go with it, as the preview shows. */
export async function deleteClusterAction(target: Target, intent?: Intent): Promise<ActionResult> {
  return perform((write) => deleteCluster(write, checkedTarget(target), true), {
    intent,
    refresh: false,
  });
}

/** A preview comes with its report, so that what is ignored can be seen before saving. */
export async function applyToClusterAction(
  target: Target,
  body: unknown,
  intent?: Intent,
): Promise<ActionResult & { report?: ApplyReport }> {
  let report: ApplyReport | undefined;
  const result = await perform(
    async (write) => {
      report = await applyToCluster(write, checkedTarget(target), body);
    },
    { intent },
  );
  return { ...result, report };
}

/** Without `id`, it creates one. */
export async function saveBalancerAction(
  target: Target,
  id: string | null,
  body: unknown,
  intent?: Intent,
): Promise<ActionResult<Balancer>> {
  return perform(
    (write) =>
      saveBalancer(write, checkedTarget(target), body, id === null ? undefined : checkedId(id)),
    { intent, settle: ({ interface_id }) => ({ kind: 'interface', id: interface_id }) },
  );
}

export async function deleteBalancerAction(
  target: Target,
  id: string,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => deleteBalancer(write, checkedTarget(target), checkedId(id)), {
    intent,
    refresh: false,
  });
}
