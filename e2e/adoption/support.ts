import type { Client, Json } from '../support/client';

export const ADOPTIONS = '/api/v1/adoptions';
export const RELEASE = `${ADOPTIONS}/release`;

export const acceptPath = (id: string) => `${ADOPTIONS}/${id}/accept`;

export async function unmanaged(admin: Client): Promise<Record<string, Json>> {
  const { ports } = await admin.ok('GET', '/api/v1/unmanaged-ports');
  return Object.fromEntries(ports.map((port) => [port.name, port]));
}

export async function adoptionOf(admin: Client, id: string): Promise<Json> {
  return (await admin.ok('GET', ADOPTIONS)).adoptions.find((each) => each.interface_id === id);
}

export function effectsOf({ impact }: Json): string[] {
  return impact.cases.flatMap(({ effects }) => effects.map((e) => `${e.effect} ${e.direction}`));
}
