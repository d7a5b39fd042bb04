import { fromBase64, toBase64 } from '@/lib/formats/port-security/instance';
import type { Instance } from '@/lib/resources/instances/schema';

/** Text is edited in place. Anything else is kept, replaced by a file, or removed. */
export type UserData =
  | { kind: 'text'; text: string }
  | { kind: 'file'; base64: string; bytes: number }
  | { kind: 'stored'; bytes: number };

export interface InstanceValues {
  instance_id: string;
  hostname: string;
  availability_zone: string;
  ssh_keys: string;
  user_data: UserData;
}

export const NO_USER_DATA: UserData = { kind: 'text', text: '' };

/** `base64` is null where there is no user data, or this user may not see it. */
export function valuesOf(instance: Instance, base64: string | null): InstanceValues {
  const bytes = instance.user_data_bytes;
  const stored: UserData = bytes > 0 ? { kind: 'stored', bytes } : NO_USER_DATA;
  return {
    instance_id: instance.instance_id ?? '',
    hostname: instance.hostname ?? '',
    availability_zone: instance.availability_zone ?? '',
    ssh_keys: instance.ssh_keys.join('\n'),
    user_data: (base64 && asText(fromBase64(base64))) || stored,
  };
}

export function fromFile(content: Uint8Array): UserData {
  return asText(content) ?? { kind: 'file', base64: toBase64(content), bytes: content.length };
}

export function toBody(values: InstanceValues, storedBase64: string | null): object {
  const user_data = encode(values.user_data);
  return {
    instance_id: values.instance_id.trim() || null,
    hostname: values.hostname.trim() || null,
    availability_zone: values.availability_zone.trim() || null,
    ssh_keys: values.ssh_keys.split('\n').filter((line) => line.trim()),
    ...(user_data !== undefined && user_data !== storedBase64 && { user_data }),
  };
}

function encode(data: UserData): string | undefined {
  if (data.kind === 'stored') return undefined;
  return data.kind === 'file' ? data.base64 : toBase64(new TextEncoder().encode(data.text));
}

/** Only what a text field gives back byte for byte: it would drop a carriage return. */
function asText(content: Uint8Array): UserData | undefined {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(content);
  return /[\0\r\uFFFD]/.test(text) ? undefined : { kind: 'text', text };
}
