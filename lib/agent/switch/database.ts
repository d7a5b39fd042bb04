import { once } from 'node:events';
import { join } from 'node:path';

import { OvsdbClient, type Row } from '@/lib/ovsdb';

const TABLES = {
  Bridge: {
    name: 'string',
    ports: 'uuid-set',
    fail_mode: 'optional-string',
    controller: 'uuid-set',
    mcast_snooping_enable: 'boolean',
    external_ids: 'map',
  },
  Port: {
    interfaces: 'uuid-set',
    tag: 'optional-integer',
    trunks: 'integer-set',
    vlan_mode: 'optional-string',
  },
  Interface: {
    name: 'string',
    type: 'string',
    ofport: 'optional-integer',
    ofport_request: 'optional-integer',
    external_ids: 'map',
  },
} as const;

/** On a bridge: the id of the state folder whose flows it holds. */
export const OWNER_KEY = 'portcullis-state';
/** On a bridge: `false` keeps us from ever adding a `NORMAL` flow. */
export const RESTORE_NORMAL_KEY = 'portcullis-restore-normal';

export interface PortView {
  name: string;
  /** Null while its device is missing. */
  ofport: number | null;
  requestedOfport: number | null;
  ifaceId: string | null;
  mac: string | null;
  /** Empty for a plain device. */
  type: string;
  isOvns: boolean;
  /** Its untagged frames belong to some VLAN, or are not carried at all. */
  inOtherVlan: boolean;
}

export interface BridgeView {
  uuid: string;
  name: string;
  isSecure: boolean;
  mayRestoreNormal: boolean;
  snoopsMulticast: boolean;
  owner: string | null;
  ports: PortView[];
}

/** A live copy of this host's bridges and ports. */
export class SwitchDatabase {
  private readonly client: OvsdbClient<typeof TABLES>;

  constructor(runDir: string, onChange: () => void) {
    const remote = `unix:${join(runDir, 'db.sock')}`;
    this.client = new OvsdbClient({ remote, database: 'Open_vSwitch', tables: TABLES });
    for (const event of ['ready', 'update', 'disconnected'] as const) {
      this.client.on(event, onChange);
    }
  }

  /** Shows everything that was committed before the call. */
  async bridges(): Promise<BridgeView[]> {
    try {
      await this.firstAttempt();
      await this.client.transact([this.client.ops.comment('portcullis')]);
    } catch (error) {
      const { message } = this.client.lastError ?? (error as Error);
      throw new Error(`Open vSwitch cannot be reached (OVS_RUNDIR says where it is): ${message}`);
    }
    return Array.from(this.client.table('Bridge'), ([uuid, row]) => ({
      uuid,
      name: row.name,
      isSecure: row.fail_mode === 'secure',
      mayRestoreNormal:
        row.controller.size === 0 && row.external_ids.get(RESTORE_NORMAL_KEY) !== 'false',
      snoopsMulticast: row.mcast_snooping_enable,
      owner: row.external_ids.get(OWNER_KEY) ?? null,
      ports: [...row.ports].flatMap((port) => this.interfacesOf(port)),
    })).sort((a, b) => a.name.localeCompare(b.name));
  }

  async setOwner({ uuid, owner: current }: BridgeView, owner: string | null): Promise<void> {
    if (owner === current) return;
    const external_ids = owner ? { set: { [OWNER_KEY]: owner } } : { delete: [OWNER_KEY] };
    await this.client.transact([this.client.ops.mutate('Bridge', uuid, { external_ids })]);
  }

  close(): void {
    this.client.close();
  }

  private async firstAttempt(): Promise<void> {
    if (this.client.ready || this.client.lastError) return;
    const done = new AbortController();
    const outcomes = ['ready', 'connect-failed'].map((event) => once(this.client, event, done));
    this.client.start();
    await Promise.race(outcomes).finally(() => done.abort());
  }

  private interfacesOf(portUuid: string): PortView[] {
    const port = this.client.table('Port').get(portUuid);
    if (!port) return [];
    return [...port.interfaces]
      .flatMap((uuid) => this.client.table('Interface').get(uuid) ?? [])
      .map(({ name, type, ofport, ofport_request, external_ids }) => ({
        name,
        type,
        isOvns: external_ids.has('ovn-installed'),
        ofport: ofport !== null && ofport > 0 ? ofport : null,
        requestedOfport: ofport_request,
        ifaceId: external_ids.get('iface-id') ?? null,
        mac: external_ids.get('attached-mac') ?? null,
        inOtherVlan: isInOtherVlan(port),
      }));
  }
}

/** See "VLAN Configuration" in ovs-vswitchd.conf.db(5). */
function isInOtherVlan({ tag, trunks, vlan_mode }: Row<(typeof TABLES)['Port']>): boolean {
  const isTrunk = vlan_mode === 'trunk' || (vlan_mode === null && tag === null);
  return isTrunk ? trunks.size > 0 && !trunks.has(0) : Boolean(tag);
}
