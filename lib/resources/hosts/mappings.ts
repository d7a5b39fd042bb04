import { authorize, notFound, openForChange } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { getNetwork } from '../networks/read';
import { openHost } from './read';
import { type Host, mappingInput } from './schema';
import { reportOf, whyNotABridge } from './switch';
import { announceHost, refuseIfPlaced } from './write';

/** A bridge is one broadcast domain, so two networks on it would not be kept apart. */
export async function mapNetwork(
  write: Write,
  reference: string,
  input: unknown,
  { is_closed } = { is_closed: true },
): Promise<Host> {
  authorize(write, 'hosts:manage');
  const { network_id, bridge } = validate(mappingInput, input);
  await openForChange(write, { id: network_id }, getNetwork);
  const host = await openHost(write, reference);

  const holder = host.mappings.find((mapping) => mapping.bridge === bridge);
  if (holder?.network_id === network_id) {
    if (holder.is_closed || !is_closed) return host;
    await write.db.bridgeMapping.updateMany({
      where: { host_id: host.id, bridge },
      data: { is_closed },
    });
    return announceHost(write, host.id, host);
  }
  if (holder) {
    const { id, name } = await getNetwork(write, holder.network_id);
    const message = `Bridge ${bridge} already carries network ${name || id}. A bridge carries one network.`;
    throw fieldError('Conflict', 'bridge', message);
  }
  const unknown = whyNotABridge(host, await reportOf(write, host), bridge);
  if (unknown) throw fieldError('NotEnforceable', 'bridge', `${unknown}.`);
  await removeMapping(write, host, network_id);
  await write.db.bridgeMapping.createMany({
    data: { host_id: host.id, network_id, bridge, is_closed },
  });
  return announceHost(write, host.id, host);
}

export async function unmapNetwork(
  write: Write,
  reference: string,
  networkId: string,
): Promise<Host> {
  const host = await openHost(write, reference);
  if (!host.mappings.some(({ network_id }) => network_id === networkId)) {
    notFound('Network', networkId);
  }
  await removeMapping(write, host, networkId);
  return announceHost(write, host.id, host);
}

async function removeMapping(write: Write, host: Host, network_id: string): Promise<void> {
  const subject = `This network's bridge on ${host.name}`;
  const remedy = 'Move or delete those interfaces first.';
  await refuseIfPlaced(write, { name: host.name, network_id }, subject, remedy);
  await write.db.bridgeMapping.deleteMany({ where: { host_id: host.id, network_id } });
}
