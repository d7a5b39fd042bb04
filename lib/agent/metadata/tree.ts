import type { Caller } from './callers';

/** cloud-init asks for dated versions only. All hold the same. */
export const VERSIONS = ['2009-04-04', '2016-09-02', '2018-09-24', '2021-03-23', 'latest'];

type Entry = string | Buffer | Folder | undefined;

interface Folder {
  entries: Record<string, Entry>;
  /** In place of the entries' names. */
  listing?: string[];
}

/** A value, or a folder's listing. Undefined if there is no such path. */
export function readTree(caller: Caller, path: readonly string[]): string | Buffer | undefined {
  const version = treeOf(caller);
  const entries = Object.fromEntries(VERSIONS.map((name) => [name, version]));
  let entry: Entry = { entries, listing: VERSIONS };
  for (const name of path) {
    entry = isFolder(entry) && Object.hasOwn(entry.entries, name) ? entry.entries[name] : undefined;
  }
  return isFolder(entry) ? (entry.listing ?? namesIn(entry)).join('\n') : entry;
}

/** One listed entry that cannot be read makes cloud-init discard the whole tree. */
function namesIn({ entries }: Folder): string[] {
  return Object.entries(entries).flatMap(([name, entry]) =>
    entry === undefined ? [] : `${name}${isFolder(entry) ? '/' : ''}`,
  );
}

function isFolder(entry: Entry): entry is Folder {
  return typeof entry === 'object' && !Buffer.isBuffer(entry);
}

function treeOf({ instance, mac, addresses }: Caller): Folder {
  const { id, availabilityZone, sshKeys = [], userDataBase64 } = instance;
  const ipv4 = addresses.find((address) => !address.includes(':'));
  const ipv6 = addresses.find((address) => address.includes(':'));
  const hostname =
    instance.hostname ?? `ip-${addresses[0]?.replace(/:$/, ':0').replace(/[.:]/g, '-')}`;
  const region = availabilityZone?.replace(/(?<=\d)[a-z]$/, '');
  const document = { instanceId: id, privateIp: ipv4, availabilityZone, region };
  return folder({
    dynamic: folder({ 'instance-identity': folder({ document: JSON.stringify(document) }) }),
    'meta-data': folder({
      hostname,
      'instance-id': id,
      ipv6,
      'local-hostname': hostname,
      'local-ipv4': ipv4,
      mac,
      placement: availabilityZone && folder({ 'availability-zone': availabilityZone, region }),
      'public-keys': sshKeys.length > 0 ? keysFolder(sshKeys) : undefined,
    }),
    'user-data': userDataBase64 ? Buffer.from(userDataBase64, 'base64') : undefined,
  });
}

function folder(entries: Folder['entries']): Folder {
  return { entries };
}

/** Of keys with one name, cloud-init would keep only the last. */
function keysFolder(keys: readonly string[]): Folder {
  return {
    entries: Object.fromEntries(keys.map((key, index) => [index, folder({ 'openssh-key': key })])),
    listing: keys.map((_, index) => `${index}=key-${index}`),
  };
}
