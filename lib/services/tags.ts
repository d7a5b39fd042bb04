import { z } from 'zod';

import type { Db } from '@/lib/db/database';
import { quoted } from '@/lib/policy/parsed';

import { openForChange, type Owned } from './access';
import { getAddressGroup } from './address-groups/read';
import { announceUpdate } from './announce';
import type { Read, Target, Write } from './context';
import { ServiceError } from './errors';
import { getInterface } from './interfaces/read';
import { getNetwork } from './networks/read';
import { getPortGroup } from './port-groups/read';
import { getRule } from './rules/read';
import { getSecurityGroup } from './security-groups/read';
import { nextRevision, tagList } from './standard';
import { getSubnet } from './subnets/read';
import { validate } from './validate';

interface Taggable {
  get(read: Read, id: string): Promise<Owned & { tags: string[] }>;
  table(db: Db): { updateMany(args: { where: object; data: object }): Promise<unknown> };
}

const TAGGABLE = {
  address_group: { get: getAddressGroup, table: (db) => db.addressGroup },
  interface: { get: getInterface, table: (db) => db.interface },
  network: { get: getNetwork, table: (db) => db.network },
  port_group: { get: getPortGroup, table: (db) => db.portGroup },
  rule: { get: getRule, table: (db) => db.rule },
  security_group: { get: getSecurityGroup, table: (db) => db.securityGroup },
  subnet: { get: getSubnet, table: (db) => db.subnet },
} satisfies Record<string, Taggable>;

export type TaggableKind = keyof typeof TAGGABLE;

export const tagsInput = z.strictObject({ tags: tagList });
const kindInput = z.enum(Object.keys(TAGGABLE) as TaggableKind[]);

export async function getTags(read: Read, kind: TaggableKind, id: string): Promise<string[]> {
  return (await TAGGABLE[kind].get(read, id)).tags;
}

/** Replaces the tags with those of `{ tags }`. */
export function setTags(
  write: Write,
  kind: TaggableKind,
  target: Target,
  input: unknown,
): Promise<string[]> {
  return changeTags(write, kind, target, () => input);
}

export function addTag(
  write: Write,
  kind: TaggableKind,
  target: Target,
  tag: string,
): Promise<string[]> {
  return changeTags(write, kind, target, (tags) => ({ tags: [...new Set([...tags, tag])] }));
}

export function removeTag(
  write: Write,
  kind: TaggableKind,
  target: Target,
  tag: string,
): Promise<string[]> {
  return changeTags(write, kind, target, (tags) => {
    requireTag(tags, tag);
    return { tags: tags.filter((other) => other !== tag) };
  });
}

export function requireTag(tags: readonly string[], tag: string): void {
  if (tags.includes(tag)) return;
  throw new ServiceError('TagNotFound', `Tag ${quoted(tag)} could not be found.`);
}

async function changeTags(
  write: Write,
  kind: TaggableKind,
  target: Target,
  change: (tags: string[]) => unknown,
): Promise<string[]> {
  const { get, table }: Taggable = TAGGABLE[validate(kindInput, kind)];
  const before = await openForChange(write, target, get);
  const { tags } = validate(tagsInput, change(before.tags), 'InvalidInput');
  await table(write.db).updateMany({ where: { id: before.id }, data: { tags, ...nextRevision() } });
  return announceUpdate(write, kind, before, await get(write, before.id)).tags;
}
