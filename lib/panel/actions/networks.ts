'use server';

import type { Target } from '@/lib/model/context';
import type { Network } from '@/lib/model/schemas/networks';
import type { Subnet } from '@/lib/model/schemas/subnets';
import type { Subject } from '@/lib/model/subject';
import { createNetwork, deleteNetwork, updateNetwork } from '@/lib/resources/networks/write';
import { createSubnet, deleteSubnet, updateSubnet } from '@/lib/resources/subnets/write';
import { setTags } from '@/lib/resources/tags';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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
