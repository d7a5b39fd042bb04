import type { Status } from '@/lib/enforce/types';
import { decodeText } from '@/lib/formats/documents/decode';
import type { Applied, ApplyOptions } from '@/lib/services/manifests/schema';
import type { ManifestWithStatus } from '@/lib/services/views/port-security';

import type { ApiClient } from '../client';
import type { Backend } from './backend';
import type { ManifestFile } from './read-files';

type Settled = Applied & { status?: Status };

/** The server reads the files itself, so it knows every kind, and its errors name their lines. */
export function serverBackend(client: ApiClient, options: ApplyOptions): Backend {
  const objectsPath = (): string => {
    if (!options.host)
      throw new Error('Name a host with --host, or use --local on the host itself.');
    return `/api/v1/hosts/${encodeURIComponent(options.host)}/port-security`;
  };

  return {
    async apply(given) {
      const files = given.map(asText);
      const { applied, warnings } = await client.request<{
        applied: Settled[];
        warnings: string[];
      }>('POST', '/api/v1/apply', {
        ...options,
        files,
      });
      return {
        objects: applied.map(({ kind, name, result }) => ({ kind, name, change: result })),
        warnings: [...warnings, ...applied.flatMap(warningOf)],
      };
    },
    async list() {
      const { items } = await client.request<{ items: ManifestWithStatus[] }>('GET', objectsPath());
      return items;
    },
    async delete(names) {
      const query = new URLSearchParams(names.map((name) => ['name', name]));
      await client.request('DELETE', `${objectsPath()}?${query}`);
    },
    close: async () => {},
  };
}

export function asText({ name, content }: ManifestFile): { name: string; content: string } {
  return { name, content: decodeText(name, content) };
}

/** A group without members stops at applied, which is no cause for a warning. */
function warningOf({ name, status, subject }: Settled): string[] {
  if (!status || status.state === 'enforced') return [];
  if (subject?.kind !== 'port_security' && !['failed', 'pending'].includes(status.state)) return [];
  return [`${name} is saved, and not enforced: ${status.reason}`];
}
