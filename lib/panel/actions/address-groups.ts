'use server';

import type { Target } from '@/lib/model/context';
import type { AddressGroup } from '@/lib/model/schemas/address-groups';
import type { Subject } from '@/lib/model/subject';
import {
  addAddresses,
  createAddressGroup,
  deleteAddressGroup,
  removeAddresses,
  updateAddressGroup,
} from '@/lib/resources/address-groups/write';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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
