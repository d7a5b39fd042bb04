import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { ForeignPort } from '@/lib/model/foreign-ports';

import { mapNetwork } from '../hosts/mappings';
import { getHost } from '../hosts/read';
import { createNetwork } from '../networks/write';

const NAME_LENGTH = 255;

/** An owner's name can be longer than ours may be. */
export function asName(text: string): string {
  return text.slice(0, NAME_LENGTH).replace(/\p{Surrogate}$/u, '');
}

/** The project's network that stands for the port's switch or bridge. It is made if there is none. */
export function networkFor(write: Write, projectId: string, port: ForeignPort): Promise<string> {
  return (port.host ? networkOfBridge : networkOfSwitch)(write, projectId, port);
}

/** Each project has its own, for as long as it has an adopted port there. */
async function networkOfSwitch(
  write: Write,
  project_id: string,
  port: ForeignPort,
): Promise<string> {
  const { id, name } = port.switch;
  const sibling = await write.db.interface.findFirst({
    where: { project_id, adoption: { host_name: '', switch_id: id } },
    select: { network_id: true },
  });
  if (sibling) return sibling.network_id;
  const description = 'Stands for a logical switch that Portcullis did not make';
  return (await createNetwork(write, { project_id, name: asName(name || id), description })).id;
}

async function networkOfBridge(
  write: Write,
  project_id: string,
  port: ForeignPort,
): Promise<string> {
  const bridge = port.switch.name;
  const host = await getHost(write, port.host);
  const mapped = host.mappings.find((mapping) => mapping.bridge === bridge)?.network_id;
  if (mapped) {
    if (await write.db.network.count({ where: { id: mapped, project_id } })) return mapped;
    const message = `Bridge ${bridge} on ${host.name} carries a network of another project. Adopt its TAPs into that one.`;
    throw fieldError('Conflict', 'project_id', message);
  }
  const description = 'Stands for a bridge that Portcullis did not make';
  const { id } = await createNetwork(write, { project_id, name: asName(bridge), description });
  // The owner's other guests, and its next ones, are none of ours.
  await mapNetwork(write, host.id, { network_id: id, bridge }, { is_closed: false });
  return id;
}
