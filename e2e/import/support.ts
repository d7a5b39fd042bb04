import { readFileSync } from 'node:fs';

import type { Client, Json } from '../support/client';

export function sample(name: string) {
  return readFileSync(new URL(`../../lib/formats/import/samples/${name}`, import.meta.url), 'utf8');
}

export function sheet(...rows: string[]) {
  return ['group,direction,protocol,ports,remote', ...rows].join('\n');
}

export function importFile(client: Client, content: string, query = ''): Promise<Json> {
  return client.ok('POST', `/api/v1/import?${query}`, content);
}

export async function exportAs(client: Client, format: 'yaml' | 'csv') {
  const headers = { 'x-auth-token': client.token! };
  const response = await fetch(`${client.url}/api/v1/export?format=${format}`, { headers });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export function tryApply(client: Client, content: string, options = {}, verb = 'apply') {
  return client.call('POST', `/api/v1/${verb}`, {
    files: [{ name: 'a.yaml', content }],
    ...options,
  });
}

/** Gives a line for each object, as in "PortGroup web created". */
export async function apply(client: Client, content: string, options = {}): Promise<string[]> {
  const { status, body } = await tryApply(client, content, options);
  if (status !== 200) throw new Error(`${body.NeutronError.message}\n${content}`);
  return body.applied.map(({ kind, name, result }: Json) => `${kind} ${name} ${result}`);
}

export async function groupNamed(client: Client, name: string): Promise<Json> {
  const query = new URLSearchParams({ name, project_id: client.projectId });
  return (await client.list('security_group', String(query)))[0];
}
