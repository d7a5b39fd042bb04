import type { Source } from './coverage/types';
import { formatPrefix } from './prefix';
import type { Remote } from './rule';

/** Equal for equal remotes. "Anywhere" and a group have one key for both families. */
export function remoteKey(remote: Remote): string {
  if (remote.kind === 'anywhere') return remote.kind;
  return remote.kind === 'prefix' ? formatPrefix(remote.prefix) : remote.id;
}

/** The remote as plain JSON. */
export function asSource(remote: Remote): Source {
  return remote.kind === 'prefix' ? { kind: 'prefix', prefix: remoteKey(remote) } : remote;
}
