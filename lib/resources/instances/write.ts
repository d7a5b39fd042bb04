import { isDeepStrictEqual } from 'node:util';

import { fromBase64 } from '@/lib/formats/port-security/instance';
import { openForChange } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { validate } from '@/lib/model/validate';

import { getInterface } from '../interfaces/read';
import { getInstance, presentInstance } from './read';
import { type Instance, instanceChanges } from './schema';

export async function updateInstance(
  write: Write,
  interfaceId: string,
  input: unknown,
): Promise<Instance> {
  const { revision_number: revision, user_data, ...fields } = validate(instanceChanges, input);
  const target = { id: interfaceId, revision };
  const { id, name, project_id, before } = await openForChange(write, target, async (read) => {
    const port = await getInterface(read, interfaceId);
    const before = await getInstance(read, port.id);
    return { ...port, before, revision_number: before.revision_number };
  });
  // User data is never compared, or the answer would confirm a guess at it.
  const touchesUserData = user_data !== undefined && (user_data || before.user_data_bytes > 0);
  if (!touchesUserData && isDeepStrictEqual({ ...before, ...fields }, before)) return before;

  const data = {
    ...fields,
    ...(touchesUserData && { user_data: user_data ? fromBase64(user_data) : null }),
    revision_number: before.revision_number + 1,
  };
  const row = await write.db.instance.upsert({
    where: { interface_id: id },
    create: { ...data, interface_id: id },
    update: data,
  });
  const after = presentInstance(id, row);
  write.announce({
    kind: 'instance',
    id,
    projectId: project_id,
    before: logged(name, before),
    after: { ...logged(name, after), ...(user_data && { user_data: 'new content' }) },
  });
  return after;
}

/** A key is logged by its end, which is where its comment is. */
function logged(name: string, { ssh_keys, ...instance }: Instance): object {
  return { name, ...instance, ssh_keys: ssh_keys.map((key) => `…${[...key].slice(-40).join('')}`) };
}
