'use server';

import type { Target } from '@/lib/model/context';
import type { PortEntry, PortGroup } from '@/lib/model/schemas/port-groups';
import {
  addPorts,
  createPortGroup,
  deletePortGroup,
  removePorts,
  updatePortGroup,
} from '@/lib/resources/port-groups/write';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function createPortGroupAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<PortGroup>> {
  return perform(context, (write) => createPortGroup(write, body));
}

export async function updatePortGroupAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updatePortGroup(write, checkedTarget(target), body));
}

/** Removes and adds in one transaction, so the ports that a split keeps are never closed. */
export async function changePortsAction(
  target: Target,
  remove: PortEntry[],
  add: PortEntry[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const seen = checkedTarget(target);
      if (isEmptyList(remove)) return addPorts(write, seen, { ports: add });
      const group = await removePorts(write, seen, { ports: remove });
      return isEmptyList(add) ? group : addPorts(write, { id: group.id }, { ports: add });
    },
    { settle: ({ id }) => ({ kind: 'port_group', id }) },
  );
}

export async function deletePortGroupAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deletePortGroup(write, checkedTarget(target)), {
    refresh: false,
  });
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
