import { digest, newSecret } from '@/lib/auth/secrets';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { listBriefly, validate } from '@/lib/model/validate';

import { asUsers, refuseIfUsed, USER_COLUMNS } from '../common/in-use';
import { placedOn } from '../common/placement';
import { getHost, hostLock, openHost } from './read';
import { type Enrolment, type Host, hostCreate } from './schema';

export async function createHost(write: Write, input: unknown): Promise<Enrolment> {
  authorize(write, 'hosts:manage');
  const { name, description } = validate(hostCreate, input);
  await write.lock(hostLock(name));
  if (await write.db.host.count({ where: { name } })) {
    throw fieldError('Conflict', 'name', `There is already a host named ${name}.`);
  }

  const id = crypto.randomUUID();
  const { token, columns } = newToken();
  await write.db.host.createMany({ data: { id, name, description, ...columns } });
  return { host: await announceHost(write, id), token };
}

/** The token before it stops working at once. */
export async function issueHostToken(write: Write, reference: string): Promise<Enrolment> {
  const before = await openHost(write, reference);
  const { token, columns } = newToken();
  await write.db.host.update({ where: { id: before.id }, data: columns });
  return { host: await announceHost(write, before.id, before), token };
}

/** The agent keeps enforcing what it has, and is sent nothing more. */
export async function revokeHostToken(write: Write, reference: string): Promise<Host> {
  const before = await openHost(write, reference);
  const data = { token_digest: null, token_issued_at: null };
  await write.db.host.update({ where: { id: before.id }, data });
  return announceHost(write, before.id, before);
}

export async function deleteHost(write: Write, reference: string): Promise<void> {
  const before = await openHost(write, reference);
  const subject = `Host ${before.name}`;
  await refuseIfPlaced(write, before, subject, 'Move or delete its interfaces first.');
  await refuseIfCabled(write, before);
  const objects = await write.db.portSecurity.findMany({
    where: { host_id: before.id },
    select: { name: true },
  });
  if (objects.length > 0) {
    const names = listBriefly(objects.map(({ name }) => name));
    throw new ServiceError('HostInUse', `${subject} holds PortSecurity ${names}. Delete it first.`);
  }
  await write.db.host.delete({ where: { id: before.id } });
  write.announce({ kind: 'host', id: before.id, projectId: null, before });
}

export async function announceHost(write: Write, id: string, before?: Host): Promise<Host> {
  const after = await getHost(write, id);
  write.announce({ kind: 'host', id, projectId: null, before, after });
  return after;
}

export async function refuseIfPlaced(
  write: Write,
  { name, network_id }: { name: string; network_id?: string },
  subject: string,
  remedy: string,
): Promise<void> {
  const where = { ...placedOn({ name }), network_id };
  const placed = await write.db.interface.findMany({ where, select: USER_COLUMNS });
  refuseIfUsed(write, asUsers('interface', placed), { code: 'HostInUse', subject, remedy });
}

export async function refuseIfCabled({ db }: Write, { id, name }: Host): Promise<void> {
  const cables = await db.hostWiring.findMany({ where: { switch_id: id } });
  if (cables.length === 0) return;
  const hosts = listBriefly(cables.map(({ host_name }) => host_name));
  const message = `Rack switch ${name} has a cable from ${hosts}. Change their wiring first.`;
  throw new ServiceError('HostInUse', message);
}

function newToken(): { token: string; columns: { token_digest: string; token_issued_at: Date } } {
  const token = newSecret();
  return { token, columns: { token_digest: digest(token), token_issued_at: new Date() } };
}
