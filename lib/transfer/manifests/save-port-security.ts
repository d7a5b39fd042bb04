import type { Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { openHost } from '@/lib/resources/hosts/read';
import { getPortSecurity } from '@/lib/resources/port-security/read';

import { applyManifests } from './apply';

/** Unlike `apply`, it touches the one object that the editor was opened on, or makes a new one. Gives its id. */
export async function saveFromEditor(
  write: Write,
  hostId: string,
  content: unknown,
  target: Target | undefined,
): Promise<string> {
  const { id: host } = await openHost(write, hostId);
  const before = target && (await getPortSecurity(write, host, target.id));
  if (before && before.revision_number !== target.revision) {
    throw new ServiceError('RevisionNumberConstraintFailed', 'This was changed meanwhile.');
  }
  const [applied, second] = await applyManifests(write, {
    host,
    files: [{ name: 'YAML', content }],
  });
  if (applied?.subject?.kind !== 'port_security' || second) {
    throw new ServiceError(
      'InvalidInput',
      'Give one PortSecurity here. "portcullis apply" takes several.',
    );
  }
  if (before && applied.subject.id !== before.id) {
    throw new ServiceError('InvalidInput', `The name cannot be changed from ${before.name}.`);
  }
  if (!before && applied.result !== 'created') {
    throw new ServiceError(
      'Conflict',
      `This host already has a PortSecurity named ${applied.name}.`,
    );
  }
  return applied.subject.id;
}
