import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read, Write } from '@/lib/model/context';

import type { Host } from './schema';

const include = {
  mappings: {
    select: { network_id: true, bridge: true, is_closed: true },
    orderBy: { bridge: 'asc' },
  },
} satisfies Prisma.HostInclude;

/** Finds a host by its id, or else by its name. */
export async function getHost(read: Read, reference: string): Promise<Host> {
  authorize(read, 'hosts:manage');
  const { id } = byId(reference);
  const rows = await read.db.host.findMany({ where: { OR: [{ id }, { name: id }] }, include });
  return present(rows.find((row) => row.id === id) ?? rows[0] ?? notFound('Host', reference));
}

export async function listHosts(read: Read): Promise<Host[]> {
  authorize(read, 'hosts:manage');
  return (await read.db.host.findMany({ include, orderBy: { name: 'asc' } })).map(present);
}

/** Changes to a host lock this key, and changes to the interfaces that name it pin it. */
export function hostLock(name: string): string {
  return `host:${name}`;
}

/** Starts a change to a host or to what is on it: locks it, then reads it as it is now. */
export async function openHost(write: Write, reference: string): Promise<Host> {
  const { id, name } = await getHost(write, reference);
  await write.lock(hostLock(name));
  return getHost(write, id);
}

function present(row: Prisma.HostGetPayload<{ include: typeof include }>): Host {
  return {
    id: row.id,
    name: row.name,
    description: row.description,
    token_issued_at: row.token_issued_at?.toISOString() ?? null,
    mappings: row.mappings,
    created_at: row.created_at.toISOString(),
  };
}
