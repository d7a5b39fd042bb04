'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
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

export async function createAddressGroupAction(body: unknown): Promise<ActionResult<AddressGroup>> {
  return perform((write) => createAddressGroup(write, body));
}

export async function updateAddressGroupAction(
  target: Target,
  body: unknown,
): Promise<ActionResult> {
  return perform((write) => updateAddressGroup(write, checkedTarget(target), body));
}

export async function addAddressesAction(
  target: Target,
  addresses: string[],
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => addAddresses(write, checkedTarget(target), { addresses }), {
    intent,
    settle,
  });
}

export async function removeAddressesAction(
  target: Target,
  addresses: string[],
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => removeAddresses(write, checkedTarget(target), { addresses }), {
    intent,
    settle,
  });
}

export async function deleteAddressGroupAction(
  target: Target,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => deleteAddressGroup(write, checkedTarget(target)), {
    intent,
    refresh: false,
  });
}

function settle({ id }: AddressGroup): Subject {
  return { kind: 'address_group', id };
}
