import { isDeepStrictEqual } from 'node:util';

import { ManifestError, type SourceDocument } from '@/lib/formats/documents';
import { KIND, type PortSecurity, readPortSecurities } from '@/lib/formats/port-security';
import { NOTHING_TO_KEEP, restoreUserData } from '@/lib/formats/port-security/instance';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';
import { nextRevision } from '@/lib/model/schemas/standard';

import { openHost } from '../hosts/read';
import type { Host } from '../hosts/schema';
import { type Conflict, conflictsOn } from './conflicts';
import { asShown, getPortSecurity, listPortSecurities, type StoredPortSecurity } from './read';

export async function applyPortSecurities(
  write: Write,
  documents: readonly SourceDocument[],
  options: ApplyOptions,
): Promise<Applied[]> {
  authorize(write, 'hosts:manage');
  const objects = readPortSecurities(documents);
  if (options.host === undefined) {
    throw fieldError(
      'HTTPBadRequest',
      'host',
      `A ${KIND} belongs to a host. Name one with --host.`,
    );
  }
  const host = await openHost(write, options.host);
  const stored = new Map(
    (await listPortSecurities(write, host.id)).map((each) => [each.name, each]),
  );

  // Those being replaced hold nothing any longer, so two objects may swap their TAPs.
  const replaced = new Set(objects.map(({ metadata }) => metadata.name));
  const staying = [...stored.values()].filter(({ name }) => !replaced.has(name));
  const conflictOf = await conflictsOn(
    write,
    host,
    staying.map(({ manifest }) => manifest),
  );
  const problems = objects.flatMap((object, index) => {
    const { file, lineOf } = documents[index] as SourceDocument;
    const found = conflictOf(object) ?? missingUserData(object, stored.get(object.metadata.name));
    if (!found) return [];
    return { file, line: lineOf(found.path), field: found.path.join('.'), message: found.message };
  });
  if (problems.length > 0) throw new ManifestError(problems);

  const applied: Applied[] = [];
  for (const object of objects) {
    applied.push(await save(write, host, object, stored.get(object.metadata.name)));
  }
  return applied;
}

/** Gives their ids. Their TAPs will be left unguarded, as the operator who deletes them intends. */
export async function deletePortSecurities(
  write: Write,
  host: string,
  references: readonly string[],
): Promise<string[]> {
  const { id } = await openHost(write, host);
  if (references.length === 0) throw fieldError('HTTPBadRequest', 'name', 'Name what to delete.');
  const ids: string[] = [];
  for (const reference of new Set(references)) {
    const before = await getPortSecurity(write, id, reference);
    await write.db.portSecurity.delete({ where: { id: before.id } });
    write.announce({ kind: 'port_security', id: before.id, projectId: null, before });
    ids.push(before.id);
  }
  return ids;
}

function missingUserData(
  { spec }: PortSecurity,
  before: StoredPortSecurity | undefined,
): Conflict | undefined {
  if (!spec.instance?.keepUserData || before?.manifest.spec.instance?.keepUserData)
    return undefined;
  return { path: ['spec', 'instance', 'keepUserData'], message: NOTHING_TO_KEEP };
}

async function save(
  write: Write,
  host: Host,
  given: PortSecurity,
  before: StoredPortSecurity | undefined,
): Promise<Applied> {
  const { name } = given.metadata;
  const id = before?.id ?? crypto.randomUUID();
  const named = { kind: KIND, name, subject: { kind: 'port_security', id } } as const;
  const row = before && (await write.db.portSecurity.findUnique({ where: { id } }));
  const stored = row?.manifest as unknown as PortSecurity | undefined;
  const instance =
    given.spec.instance && restoreUserData(given.spec.instance, stored?.spec.instance);
  const manifest = { ...given, spec: { ...given.spec, instance } };
  // As JSON, which has no undefined.
  if (isDeepStrictEqual(stored, JSON.parse(JSON.stringify(manifest)))) {
    return { ...named, result: 'unchanged' };
  }
  const { bridge, allowedMac: mac_address } = manifest.spec;
  const data = { manifest: manifest as object, bridge, mac_address };
  const { revision_number } = await write.db.portSecurity.upsert({
    where: { id },
    create: { ...data, id, name, host_id: host.id },
    update: { ...data, ...nextRevision() },
    select: { revision_number: true },
  });
  const after = {
    id,
    name,
    host: { id: host.id, name: host.name },
    revision_number,
    manifest: asShown(manifest),
  };
  write.announce({ kind: 'port_security', id, projectId: null, before, after });
  return { ...named, result: before ? 'configured' : 'created' };
}
