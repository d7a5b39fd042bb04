import { z } from 'zod';

import { openForChange } from '@/lib/model/access';
import { announceUpdate } from '@/lib/model/announce';
import type { Read, Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import {
  type KindStates,
  type ResourceKind,
  resourcesWith,
  resourceTable,
} from '@/lib/model/kinds';
import { nextRevision, tagList } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { getAddressGroup } from './address-groups/read';
import { getInterface } from './interfaces/read';
import { getNetwork } from './networks/read';
import { getPortGroup } from './port-groups/read';
import { getRule } from './rules/read';
import { getSecurityGroup } from './security-groups/read';
import { getSubnet } from './subnets/read';

const GETTERS: { [Kind in TaggableKind]: (read: Read, id: string) => Promise<KindStates[Kind]> } = {
  address_group: getAddressGroup,
  interface: getInterface,
  network: getNetwork,
  port_group: getPortGroup,
  rule: getRule,
  security_group: getSecurityGroup,
  subnet: getSubnet,
};

export type TaggableKind = ResourceKind<{ hasTags: true }>;

export const tagsInput = z.strictObject({ tags: tagList });
const kindInput = z.enum(resourcesWith('hasTags'));

export async function getTags(read: Read, kind: TaggableKind, id: string): Promise<string[]> {
  return (await GETTERS[kind](read, id)).tags;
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
  const get: (read: Read, id: string) => Promise<KindStates[TaggableKind]> =
    GETTERS[validate(kindInput, kind)];
  const before = await openForChange(write, target, get);
  const { tags } = validate(tagsInput, change(before.tags), 'InvalidInput');
  await resourceTable(write.db, kind).updateMany({
    where: { id: before.id },
    data: { tags, ...nextRevision() },
  });
  return announceUpdate(write, kind, before, await get(write, before.id)).tags;
}
