'use server';

import { checkedId, checkedTarget, perform, performInSteps } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import { removeRackSwitch, setRackSwitch } from '@/lib/services/binding/rack-switches';
import { setWiring } from '@/lib/services/binding/wiring';
import type { Target } from '@/lib/services/context';
import { mapNetwork, unmapNetwork } from '@/lib/services/hosts/mappings';
import type { Enrolment } from '@/lib/services/hosts/schema';
import { releaseTap } from '@/lib/services/hosts/shut-taps';
import {
  createHost,
  deleteHost,
  issueHostToken,
  revokeHostToken,
} from '@/lib/services/hosts/write';
import { HOST_FIELD, VNIC_FIELD } from '@/lib/services/interfaces/schema';
import { updateInterface } from '@/lib/services/interfaces/write';

export async function createHostAction(body: unknown): Promise<ActionResult<Enrolment>> {
  return perform((write) => createHost(write, body));
}

export async function deleteHostAction(id: string): Promise<ActionResult> {
  return perform((write) => deleteHost(write, checkedId(id)), { refresh: false });
}

export async function issueHostTokenAction(id: string): Promise<ActionResult<Enrolment>> {
  return perform((write) => issueHostToken(write, checkedId(id)));
}

export async function revokeHostTokenAction(id: string): Promise<ActionResult> {
  return perform((write) => revokeHostToken(write, checkedId(id)));
}

export async function mapNetworkAction(id: string, body: unknown): Promise<ActionResult> {
  return perform((write) => mapNetwork(write, checkedId(id), body));
}

export async function unmapNetworkAction(id: string, networkId: string): Promise<ActionResult> {
  return perform((write) => unmapNetwork(write, checkedId(id), checkedId(networkId)));
}

export async function releaseTapAction(id: string, tap: string): Promise<ActionResult> {
  return performInSteps((runtime, actor) => releaseTap(runtime, actor, checkedId(id), tap));
}

/** `vnicType` is given when it changes, which it may only while the interface has no host. */
export async function placeInterfaceAction(
  target: Target,
  host: string,
  vnicType?: string,
): Promise<ActionResult> {
  return perform(
    async (write) => {
      const checked = checkedTarget(target);
      if (vnicType === undefined) return updateInterface(write, checked, { [HOST_FIELD]: host });
      const { id } = await updateInterface(write, checked, { [HOST_FIELD]: '' });
      return updateInterface(write, { id }, { [HOST_FIELD]: host, [VNIC_FIELD]: vnicType });
    },
    { settle: ({ id }) => ({ kind: 'interface', id }) },
  );
}

export async function setWiringAction(name: string, body: unknown): Promise<ActionResult> {
  return perform((write) => setWiring(write, name, body));
}

/** With a null `body` it becomes a plain host again. */
export async function setRackSwitchAction(host: string, body: unknown): Promise<ActionResult> {
  return perform<unknown>((write) =>
    body === null ? removeRackSwitch(write, host) : setRackSwitch(write, host, body),
  );
}
