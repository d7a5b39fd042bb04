import type { Source } from './coverage/types';
import { type Remote, remoteKey } from './rule';

export { remoteKey };

/** The remote as plain JSON. */
export function asSource(remote: Remote): Source {
  return remote.kind === 'prefix' ? { kind: 'prefix', prefix: remoteKey(remote) } : remote;
}
