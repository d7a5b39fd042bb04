import { z } from 'zod';

import { accepted, type Parsed, refused } from '@/lib/policy/parsed';

import { flag, listOf, parsedBy } from './fields';

/** The size of user data is EC2's. */
export const INSTANCE_LIMITS = { userDataBytes: 16_384, sshKeys: 32, sshKeyLength: 8192 } as const;

/** What the metadata service tells one guest. No message about these fields quotes a value. */
export interface InstanceData {
  id?: string;
  hostname?: string;
  availabilityZone?: string;
  sshKeys?: string[];
  /** A secret. */
  userDataBase64?: string;
}

export interface ManifestInstance extends InstanceData {
  /** Stands for the stored user data wherever a manifest is shown, so that it can be applied again. */
  keepUserData?: true;
}

const { userDataBytes, sshKeys, sshKeyLength } = INSTANCE_LIMITS;

const TOO_LARGE = `may have at most ${userDataBytes} bytes; cloud-init also reads it gzipped`;
const LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i;

/** cloud-init names a folder after the id, and reads a value in braces as JSON. */
const word = z
  .string()
  .max(253, 'must have at most 253 characters')
  .regex(/^[a-z\d][\w.-]*$/i, 'must be letters, digits, "_", "." and "-"');

export const instanceFields = {
  id: word,
  hostname: z
    .string()
    .refine(
      (name) => name.length <= 253 && name.split('.').every((label) => LABEL.test(label)),
      'must be a host name such as web-01 or web-01.example.org',
    ),
  availabilityZone: word,
  sshKeys: listOf(parsedBy(z.string(), readSshKey), sshKeys),
  userDataBase64: parsedBy(z.string(), readUserData),
};

export const instanceDataSchema: z.ZodType<InstanceData> = z.strictObject(instanceFields).partial();

export const manifestInstanceSchema: z.ZodType<ManifestInstance> = z
  .strictObject({
    ...instanceFields,
    userData: parsedBy(z.string(), (text) =>
      text.length > userDataBytes
        ? refused(TOO_LARGE)
        : readUserData(toBase64(new TextEncoder().encode(text))),
    ),
    keepUserData: flag,
  })
  .partial()
  .refine(
    (given) =>
      [given.userData, given.userDataBase64, given.keepUserData].filter(Boolean).length < 2,
    'may have only one of userData, userDataBase64 and keepUserData',
  )
  .transform(({ userData, userDataBase64, keepUserData, ...rest }) => {
    const encoded = userData || userDataBase64;
    return {
      ...rest,
      ...(encoded && { userDataBase64: encoded }),
      ...(keepUserData && { keepUserData }),
    };
  });

export const NOTHING_TO_KEEP =
  'is set, but no user data is stored here. Give it, or leave this out';

/** Gives a spec as it may be shown or logged. */
export function hideUserData<Spec extends { instance?: ManifestInstance }>(spec: Spec): Spec {
  const { userDataBase64, ...rest } = spec.instance ?? {};
  return userDataBase64 ? { ...spec, instance: { ...rest, keepUserData: true } } : spec;
}

/** Undoes `hideUserData`. */
export function restoreUserData(
  { keepUserData, ...given }: ManifestInstance,
  stored: InstanceData | undefined,
): InstanceData {
  const userDataBase64 = keepUserData && stored?.userDataBase64;
  return userDataBase64 ? { ...given, userDataBase64 } : given;
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** `base64` wraps its lines. */
function readUserData(given: string): Parsed<string> {
  const text = given.replace(/\s/g, '');
  if (text.length > Math.ceil(userDataBytes / 3) * 4) return refused(TOO_LARGE);
  if (!z.base64().safeParse(text).success) return refused('is not base64');
  return atob(text).length > userDataBytes ? refused(TOO_LARGE) : accepted(text);
}

function readSshKey(given: string): Parsed<string> {
  const key = given.trim();
  if (key.includes('PRIVATE KEY')) return refused('is a private key; give the .pub file instead');
  if (key.length > sshKeyLength) return refused(`must have at most ${sshKeyLength} characters`);
  const isKey = /^(ssh|ecdsa|sk)-[\w@.-]+ +AAAA[a-zA-Z\d+/]+=*( [^\p{C}\p{Zl}\p{Zp}]*)?$/u.test(
    key,
  );
  return isKey ? accepted(key) : refused('must be one public key, as in "ssh-ed25519 AAAA… name"');
}
