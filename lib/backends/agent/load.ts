import type { Logger } from 'pino';

import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { PortSecurity } from '@/lib/formats/port-security';
import { idsByKind } from '@/lib/model/affected-by';
import { placedOn } from '@/lib/resources/common/placement';

import type { Compiled, DirectedState } from './desired';
import type { Directed } from './directed';
import { loadInterfaces } from './load-interfaces';
import { versioned } from './version';

/** Compiles the objects that the changes reach, and no others; or, by default, all. */
export async function compileForAgents(
  db: Db,
  state: DirectedState,
  changed: readonly ObjectKey[] | undefined,
  log: Logger,
): Promise<Compiled> {
  const changedIds = idsByKind(changed ?? []);
  // A network that is deleted takes its mappings with it.
  const networks = new Set(changedIds.network);
  const mapping = (networks.size > 0 ? [...state.hosts] : []).flatMap(([id, { mappings }]) =>
    mappings.some(({ network_id }) => networks.has(network_id)) ? id : [],
  );
  const hostIds = changed ? [...changedIds.host, ...mapping] : [...state.hosts.keys()];
  const stale = changed
    ? changed.flatMap((key) => readersOf(state, key).map(({ id }) => id))
    : [...state.objects.keys()];
  const compiled: Compiled = {
    hosts: new Map(hostIds.map((id) => [id, undefined])),
    objects: new Map(stale.map((id) => [id, undefined])),
  };
  const reached = <Row>(ids: string[], find: (where: object) => Promise<Row[]>): Promise<Row[]> => {
    if (!changed) return find({});
    return ids.length > 0 ? find({ id: { in: [...new Set(ids)] } }) : Promise.resolve([]);
  };

  const hosts = await reached(hostIds, (where) =>
    db.host.findMany({
      where,
      include: { mappings: { where: { is_closed: true }, orderBy: { bridge: 'asc' } } },
    }),
  );
  for (const { id, name, token_digest, mappings } of hosts) {
    compiled.hosts.set(id, { name, tokenDigest: token_digest, mappings });
  }
  const everyHost = [...state.hosts.values(), ...hosts];
  if (everyHost.length === 0) return compiled;

  const objects = [
    ...(await reached(changedIds.port_security, (where) => loadManifests(db, where))),
    ...(await reached([...changedIds.interface, ...stale], (where) =>
      loadInterfaces(db, { ...where, ...placedOn(...everyHost) }, log),
    )),
  ];
  for (const object of objects) compiled.objects.set(object.id, object);
  return compiled;
}

/** A new policy may reach any interface, and no manifest. */
function readersOf(state: DirectedState, key: ObjectKey): Directed[] {
  if (key !== ANY_OPERATOR_POLICY) return state.readersOf(key);
  return [...state.objects.values()].filter(({ id, reads }) =>
    reads.includes(objectKey('interface', id)),
  );
}

async function loadManifests(db: Db, where: object): Promise<Directed[]> {
  return (await db.portSecurity.findMany({ where })).map(({ id, name, host_id, manifest }) => {
    const { tap, bridge, instance, ...policy } = (manifest as unknown as PortSecurity).spec;
    return {
      id,
      hostId: host_id,
      object: versioned({
        id,
        name,
        bridge,
        port: { tap },
        guard: { kind: 'filter', policy },
        whenRemoved: 'release',
        instance,
      }),
      reads: [objectKey('port_security', id)],
    };
  });
}
