'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Subject } from '@/lib/enforce/types';
import type { AddressGroup } from '@/lib/services/address-groups/schema';
import {
  addAddresses,
  createAddressGroup,
  deleteAddressGroup,
  removeAddresses,
  updateAddressGroup,
} from '@/lib/services/address-groups/write';
import type { Target } from '@/lib/services/context';

export async function createAddressGroupAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<AddressGroup>> {
  return perform(context, (write) => createAddressGroup(write, body));
}

export async function updateAddressGroupAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateAddressGroup(write, checkedTarget(target), body));
}

export async function addAddressesAction(
  target: Target,
  addresses: string[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => addAddresses(write, checkedTarget(target), { addresses }), {
    settle,
  });
}

export async function removeAddressesAction(
  target: Target,
  addresses: string[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => removeAddresses(write, checkedTarget(target), { addresses }), {
    settle,
  });
}

export async function deleteAddressGroupAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteAddressGroup(write, checkedTarget(target)), {
    refresh: false,
  });
}

function settle({ id }: AddressGroup): Subject {
  return { kind: 'address_group', id };
}
