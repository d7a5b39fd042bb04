import type { SourceDocument } from '@/lib/formats/documents';
import type { DeclaredObject } from '@/lib/formats/policy-manifests/read';
import { NAMED_KINDS } from '@/lib/formats/policy-manifests/schema';
import type { Write } from '@/lib/model/context';
import { isServiceError, ServiceError } from '@/lib/model/errors';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { quoted } from '@/lib/policy/parsed';
import { formatRange } from '@/lib/policy/port-set';
import {
  createAddressGroup,
  replaceAddresses,
  updateAddressGroup,
} from '@/lib/resources/address-groups/write';
import {
  addPorts,
  createPortGroup,
  removePorts,
  updatePortGroup,
} from '@/lib/resources/port-groups/write';
import { updateSecurityGroup } from '@/lib/resources/security-groups/write';
import { setTags } from '@/lib/resources/tags';

import type { ProjectObjects } from '../project-objects/load';
import { insertBareGroups } from '../project-objects/write';
import { type Indexes, type Match, noteChange } from './match';

type MatchOf<Kind> = Match<DeclaredObject & { kind: Kind }>;

/** A block list would make a line of a megabyte. */
const ENTRIES_LISTED = 1000;

const UPDATES = {
  PortGroup: updatePortGroup,
  AddressGroup: updateAddressGroup,
  SecurityGroup: updateSecurityGroup,
};

/** Brings everything but rules level with the manifests, through the services that the API uses. */
export async function applyObjects(
  write: Write,
  indexes: Indexes,
  inProject: ProjectObjects,
): Promise<void> {
  for (const match of indexes.PortGroup.matches) {
    await inManifest(match.declared.source, () => applyPortGroup(write, match, inProject));
  }
  for (const match of indexes.AddressGroup.matches) {
    await inManifest(match.declared.source, () => applyAddressGroup(write, match, inProject));
  }
  const wasStateful = new Map(inProject.objects.security_group.map((at) => [at.id, at.stateful]));
  for (const match of indexes.SecurityGroup.matches) {
    const { stateful, source } = match.declared;
    await inManifest(source, async () => {
      await applyLabels(write, match);
      if (wasStateful.get(match.id) !== !stateful) return;
      await updateSecurityGroup(write, { id: match.id }, { stateful });
      noteChange(match, `~ becomes ${stateful ? 'stateful' : 'stateless'}`);
    });
  }
  await insertBareGroups(
    write,
    indexes.SecurityGroup.matches.flatMap(({ id, held, declared: { metadata, stateful } }) =>
      held ? [] : { ...metadata, id, stateful },
    ),
  );
}

/** Makes a service's refusal name the manifest that caused it. */
export async function inManifest<T>(source: SourceDocument, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!isServiceError(error)) throw error;
    const message = `${source.file}:${source.lineOf([])}: ${error.message}`;
    throw new ServiceError(error.code, message, error.details);
  }
}

async function applyPortGroup(
  write: Write,
  match: MatchOf<'PortGroup'>,
  { contents }: ProjectObjects,
): Promise<void> {
  const { id, ...labels } = match.declared.metadata;
  const stored = contents.ports.get(match.id) ?? [];
  const { added, removed } = difference(match, stored, match.declared.ports, formatRange);
  if (!match.held) {
    match.id = (await createPortGroup(write, { ...labels, ports: added.map(toEntry) })).id;
    return;
  }
  await applyLabels(write, match);
  const target = { id: match.id };
  if (removed.length > 0) await removePorts(write, target, { ports: removed.map(toEntry) });
  if (added.length > 0) await addPorts(write, target, { ports: added.map(toEntry) });
}

async function applyAddressGroup(
  write: Write,
  match: MatchOf<'AddressGroup'>,
  { contents }: ProjectObjects,
): Promise<void> {
  const { id, ...labels } = match.declared.metadata;
  const stored = contents.addresses.get(match.id) ?? [];
  const { added, removed } = difference(match, stored, match.declared.addresses, String);
  if (!match.held) {
    match.id = (await createAddressGroup(write, { ...labels, addresses: added })).id;
    return;
  }
  await applyLabels(write, match);
  if (added.length + removed.length === 0) return;
  await replaceAddresses(write, { id: match.id }, { addresses: match.declared.addresses });
}

async function applyLabels(write: Write, match: Match): Promise<void> {
  const { held, declared } = match;
  if (!held) return;
  const { name, description, tags } = declared.metadata;
  if (name !== held.name) noteChange(match, `~ renamed from ${quoted(held.name)}`);
  if (description !== held.description) noteChange(match, `~ description ${quoted(description)}`);
  if (name !== held.name || description !== held.description) {
    await UPDATES[declared.kind](write, { id: held.id }, { name, description });
  }
  if (tags.join() !== held.tags.toSorted().join()) {
    await setTags(write, NAMED_KINDS[declared.kind].object, { id: held.id }, { tags });
    noteChange(match, `~ tags ${tags.join(', ') || 'removed'}`);
  }
}

function difference<Entry>(
  match: Match,
  stored: readonly Entry[],
  wanted: readonly Entry[],
  textOf: (entry: Entry) => string,
): { added: Entry[]; removed: Entry[] } {
  const without = (entries: readonly Entry[], others: readonly Entry[]): Entry[] => {
    const texts = new Set(others.map((entry) => textOf(entry)));
    return entries.filter((entry) => !texts.has(textOf(entry)));
  };
  const [added, removed] = [without(wanted, stored), without(stored, wanted)];
  const listed = (entries: readonly Entry[]): string => {
    const texts = entries.slice(0, ENTRIES_LISTED).map((entry) => textOf(entry));
    const rest = entries.length - texts.length;
    return texts.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  };
  if (removed.length > 0) noteChange(match, `- ${listed(removed)}`);
  if (added.length > 0) noteChange(match, `+ ${listed(added)}`);
  return { added, removed };
}
