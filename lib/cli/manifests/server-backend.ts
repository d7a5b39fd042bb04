import type { Status } from '@/lib/backends/types';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';
import type { HostWithAgent } from '@/lib/views/hosts';
import type { ManifestWithStatus } from '@/lib/views/port-security';

import type { ApiClient } from '../client';
import { asText } from '../read-files';
import { awaitSwitches, type WaitOptions } from '../wait';
import { type Backend, shutTapWarning } from './backend';

type Settled = Applied & { status?: Status };

/** The server reads the files itself, so it knows every kind, and its errors name their lines. */
export function serverBackend(
  client: ApiClient,
  { wait, ...options }: ApplyOptions & WaitOptions,
): Backend {
  const hostPath = (): string => {
    if (!options.host)
      throw new Error('Name a host with --host, or use --local on the host itself.');
    return `/api/v1/hosts/${encodeURIComponent(options.host)}`;
  };
  const objectsPath = (): string => `${hostPath()}/port-security`;
  const readHost = async (): Promise<HostWithAgent> =>
    (await client.request<{ host: HostWithAgent }>('GET', hostPath())).host;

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
      const watched = applied.flatMap(({ name, subject }) => (subject ? { name, subject } : []));
      return {
        objects: applied.map(({ kind, name, result }) => ({ kind, name, change: result })),
        warnings: [...warnings, ...(wait ? [] : applied.flatMap(warningOf))],
        confirm: wait ? () => awaitSwitches(client, watched, { wait }) : undefined,
      };
    },
    async list() {
      const { items } = await client.request<{ items: ManifestWithStatus[] }>('GET', objectsPath());
      const host = await readHost();
      const shut = host.agent.state === 'live' ? (host.agent.report?.shutTaps ?? []) : [];
      return { objects: items, warnings: [...removalWarnings(host), ...shut.map(shutTapWarning)] };
    },
    async delete(names) {
      const query = new URLSearchParams(names.map((name) => ['name', name]));
      await client.request('DELETE', `${objectsPath()}?${query}`);
      return removalWarnings(await readHost());
    },
    async release(tap) {
      await client.request('DELETE', `${hostPath()}/shut-taps/${encodeURIComponent(tap)}`);
    },
    close: async () => {},
  };
}

function removalWarnings({ name: host, agent }: HostWithAgent): string[] {
  const cause = agent.state === 'live' ? 'has not confirmed it' : 'is not reporting';
  return agent.removals.map(
    ({ name }) =>
      `${name} is deleted, but its flows may still be in the switch: the agent on ${host} ${cause}.`,
  );
}

/** A group without members stops at applied, which is no cause for a warning. */
function warningOf({ name, status, subject }: Settled): string[] {
  if (!status || status.state === 'enforced') return [];
  if (subject?.kind !== 'port_security' && !['failed', 'pending'].includes(status.state)) return [];
  return [`${name} is saved, and not enforced: ${status.reason}`];
}
