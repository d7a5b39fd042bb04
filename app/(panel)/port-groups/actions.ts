'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import type { PortEntry, PortGroup } from '@/lib/services/port-groups/schema';
import {
  addPorts,
  createPortGroup,
  deletePortGroup,
  removePorts,
  updatePortGroup,
} from '@/lib/services/port-groups/write';

export async function createPortGroupAction(body: unknown): Promise<ActionResult<PortGroup>> {
  return perform((write) => createPortGroup(write, body));
}

export async function updatePortGroupAction(target: Target, body: unknown): Promise<ActionResult> {
  return perform((write) => updatePortGroup(write, checkedTarget(target), body));
}

/** Removes and adds in one transaction, so the ports that a split keeps are never closed. */
export async function changePortsAction(
  target: Target,
  remove: PortEntry[],
  add: PortEntry[],
  intent?: Intent,
): Promise<ActionResult> {
  return perform(
    async (write) => {
      const seen = checkedTarget(target);
      if (isEmptyList(remove)) return addPorts(write, seen, { ports: add });
      const group = await removePorts(write, seen, { ports: remove });
      return isEmptyList(add) ? group : addPorts(write, { id: group.id }, { ports: add });
    },
    { intent, settle: ({ id }) => ({ kind: 'port_group', id }) },
  );
}

export async function deletePortGroupAction(
  target: Target,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => deletePortGroup(write, checkedTarget(target)), {
    intent,
    refresh: false,
  });
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
