import type { Prisma } from '@/lib/db/database';
import { type PortSecurity, portSecuritySchema } from '@/lib/formats/port-security';
import { hideUserData } from '@/lib/formats/port-security/instance';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';

import { getHost } from '../hosts/read';

export interface StoredPortSecurity {
  id: string;
  name: string;
  host: { id: string; name: string };
  revision_number: number;
  /** Without its user data. */
  manifest: PortSecurity;
}

const include = { host: { select: { id: true, name: true } } } satisfies Prisma.PortSecurityInclude;

/** On one host, or on all. */
export async function listPortSecurities(read: Read, host?: string): Promise<StoredPortSecurity[]> {
  authorize(read, 'hosts:manage');
  const where = host === undefined ? {} : { host_id: (await getHost(read, host)).id };
  const rows = await read.db.portSecurity.findMany({ where, include, orderBy: { name: 'asc' } });
  return rows.map(present);
}

/** Finds an object by its name or its id. */
export async function getPortSecurity(
  read: Read,
  host: string,
  reference: string,
): Promise<StoredPortSecurity> {
  const { id } = byId(reference);
  const where = { host_id: (await getHost(read, host)).id, OR: [{ id }, { name: id }] };
  const row = await read.db.portSecurity.findFirst({ where, include });
  return present(row ?? notFound('PortSecurity', reference));
}

export function asShown(manifest: PortSecurity): PortSecurity {
  return { ...manifest, spec: hideUserData(manifest.spec) };
}

function present(
  row: Prisma.PortSecurityGetPayload<{ include: typeof include }>,
): StoredPortSecurity {
  const { id, name, host, revision_number } = row;
  // Parsing also puts the fields back in order, which PostgreSQL does not keep.
  const manifest = portSecuritySchema.parse(row.manifest);
  return { id, name, host, revision_number, manifest: asShown(manifest) };
}
