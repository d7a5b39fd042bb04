'use server';

import type { Target } from '@/lib/model/context';
import { HOST_FIELD, VNIC_FIELD } from '@/lib/model/schemas/interfaces';
import { removeRackSwitch, setRackSwitch } from '@/lib/resources/binding/rack-switches';
import { setWiring } from '@/lib/resources/binding/wiring';
import { mapNetwork, unmapNetwork } from '@/lib/resources/hosts/mappings';
import { retireChassis } from '@/lib/resources/hosts/retire-chassis';
import type { Enrolment } from '@/lib/resources/hosts/schema';
import {
  createHost,
  deleteHost,
  issueHostToken,
  revokeHostToken,
} from '@/lib/resources/hosts/write';
import { updateInterface } from '@/lib/resources/interfaces/write';
import { releaseTap } from '@/lib/runtime/release-tap';

import { checkedId, checkedTarget, perform, performInSteps } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function createHostAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<Enrolment>> {
  return perform(context, (write) => createHost(write, body));
}

export async function deleteHostAction(id: string, context: ActionContext): Promise<ActionResult> {
  return perform(context, (write) => deleteHost(write, checkedId(id)), { refresh: false });
}

export async function issueHostTokenAction(
  id: string,
  context: ActionContext,
): Promise<ActionResult<Enrolment>> {
  return perform(context, (write) => issueHostToken(write, checkedId(id)));
}

export async function revokeHostTokenAction(
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => revokeHostToken(write, checkedId(id)));
}

export async function mapNetworkAction(
  id: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => mapNetwork(write, checkedId(id), body));
}

export async function unmapNetworkAction(
  id: string,
  networkId: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => unmapNetwork(write, checkedId(id), checkedId(networkId)));
}

export async function releaseTapAction(
  id: string,
  tap: string,
  context: ActionContext,
): Promise<ActionResult> {
  return performInSteps(context, (runtime, actor) =>
    releaseTap(runtime, actor, checkedId(id), tap),
  );
}

export async function retireChassisAction(
  name: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => retireChassis(write, String(name)));
}

/** `vnicType` is given when it changes, which it may only while the interface has no host. */
export async function placeInterfaceAction(
  target: Target,
  host: string,
  vnicType: string | undefined,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const checked = checkedTarget(target);
      if (vnicType === undefined) return updateInterface(write, checked, { [HOST_FIELD]: host });
      const { id } = await updateInterface(write, checked, { [HOST_FIELD]: '' });
      return updateInterface(write, { id }, { [HOST_FIELD]: host, [VNIC_FIELD]: vnicType });
    },
    { settle: ({ id }) => ({ kind: 'interface', id }) },
  );
}

export async function setWiringAction(
  name: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => setWiring(write, name, body));
}

/** With a null `body` it becomes a plain host again. */
export async function setRackSwitchAction(
  host: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform<unknown>(context, (write) =>
    body === null ? removeRackSwitch(write, host) : setRackSwitch(write, host, body),
  );
}
