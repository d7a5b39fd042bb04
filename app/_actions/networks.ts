'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Subject } from '@/lib/enforce/types';
import type { Target } from '@/lib/services/context';
import type { Network } from '@/lib/services/networks/schema';
import { createNetwork, deleteNetwork, updateNetwork } from '@/lib/services/networks/write';
import type { Subnet } from '@/lib/services/subnets/schema';
import { createSubnet, deleteSubnet, updateSubnet } from '@/lib/services/subnets/write';
import { setTags } from '@/lib/services/tags';

/** With `subnet`, both are made or neither. */
export async function createNetworkAction(
  body: unknown,
  subnet: object | undefined,
  context: ActionContext,
): Promise<ActionResult<Network>> {
  return perform(context, async (write) => {
    const network = await createNetwork(write, body);
    if (subnet) await createSubnet(write, { ...subnet, network_id: network.id });
    return network;
  });
}

export async function updateNetworkAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateNetwork(write, checkedTarget(target), body), {
    settle: ({ id }) => ({ kind: 'network', id }),
  });
}

export async function deleteNetworkAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteNetwork(write, checkedTarget(target)), {
    refresh: false,
  });
}

export async function createSubnetAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => createSubnet(write, body), { settle: networkOf });
}

/** `tags` is given when they changed. */
export async function updateSubnetAction(
  target: Target,
  body: unknown,
  tags: string[] | undefined,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const subnet = await updateSubnet(write, checkedTarget(target), body);
      if (tags) await setTags(write, 'subnet', { id: subnet.id }, { tags });
      return subnet;
    },
    { settle: networkOf },
  );
}

export async function deleteSubnetAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteSubnet(write, checkedTarget(target)));
}

function networkOf(subnet: Subnet): Subject {
  return { kind: 'network', id: subnet.network_id };
}
