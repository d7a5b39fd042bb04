import { once } from 'node:events';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { type Operation, OvsdbClient } from '@/lib/ovsdb';

import { datapathOf } from './tools';
import {
  ownersSettings,
  type Seal,
  SEAL_KEY,
  sealed,
  sealNote,
  type VlanSettings,
  vlansOf,
} from './vlans';

const APPLY_MS = 30_000;

const TABLES = {
  Open_vSwitch: { next_cfg: 'integer', cur_cfg: 'integer' },
  Bridge: {
    name: 'string',
    ports: 'uuid-set',
    fail_mode: 'optional-string',
    datapath_type: 'string',
    controller: 'uuid-set',
    mcast_snooping_enable: 'boolean',
    mirrors: 'uuid-set',
    flood_vlans: 'integer-set',
    other_config: 'map',
    external_ids: 'map',
  },
  Port: {
    interfaces: 'uuid-set',
    tag: 'optional-integer',
    trunks: 'integer-set',
    vlan_mode: 'optional-string',
    external_ids: 'map',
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

/** On a bridge: what it was given while the state could not be saved. */
const UNSAVED_KEY = 'portcullis-unsaved';

/** The Port row that holds an interface. */
export interface PortRow {
  uuid: string;
  isBond: boolean;
  /** As its owner has set them, whether or not it is sealed. */
  vlans: VlanSettings;
  /** `broken`: we sealed it, and its settings have changed since. */
  seal: Seal | 'none' | 'broken';
}

export interface PortView {
  row: PortRow;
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
  /** As `ovs-appctl dpctl/...` names it. */
  datapath: string;
  uuid: string;
  name: string;
  isSecure: boolean;
  mayRestoreNormal: boolean;
  snoopsMulticast: boolean;
  /** Settings that only `NORMAL` follows, by their columns' names. */
  normalOnly: string[];
  owner: string | null;
  unsavedMark: string | null;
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
      datapath: datapathOf(row.datapath_type),
      isSecure: row.fail_mode === 'secure',
      mayRestoreNormal:
        row.controller.size === 0 && row.external_ids.get(RESTORE_NORMAL_KEY) !== 'false',
      snoopsMulticast: row.mcast_snooping_enable,
      normalOnly: [
        ...(row.mirrors.size > 0 ? ['mirrors'] : []),
        ...(row.flood_vlans.size > 0 ? ['flood_vlans'] : []),
        ...(row.other_config.get('forward-bpdu') === 'true' ? ['forward-bpdu'] : []),
      ],
      unsavedMark: row.external_ids.get(UNSAVED_KEY) ?? null,
      owner: row.external_ids.get(OWNER_KEY) ?? null,
      ports: [...row.ports].flatMap((port) => this.interfacesOf(port)),
    })).sort((a, b) => a.name.localeCompare(b.name));
  }

  async setOwner(bridge: BridgeView, owner: string | null): Promise<void> {
    if (owner !== bridge.owner) await this.setKey(bridge, OWNER_KEY, owner);
  }

  async setUnsavedMark(bridge: BridgeView, mark: string | null): Promise<void> {
    if (mark !== bridge.unsavedMark) await this.setKey(bridge, UNSAVED_KEY, mark);
  }

  /** Takes ports out of `NORMAL`'s flooding for good, or gives them their own settings back. */
  async setSeal(rows: readonly PortRow[], wanted: Seal | 'none'): Promise<void> {
    const { ops } = this.client;
    const operations = rows.flatMap(({ uuid, vlans, seal }) => {
      if (seal === wanted) return [];
      const isSealed = wanted !== 'none';
      const { mode, trunks } = isSealed ? sealed(vlans, wanted) : vlans;
      const external_ids = isSealed
        ? { set: { [SEAL_KEY]: sealNote(vlans) } }
        : { delete: [SEAL_KEY] };
      return [
        ops.update('Port', uuid, { vlan_mode: mode, trunks: new Set(trunks) }, { ifExists: true }),
        ops.mutate('Port', uuid, { external_ids }, { ifExists: true }),
      ];
    });
    if (operations.length > 0) await this.transactAndWait(operations);
  }

  close(): void {
    this.client.close();
  }

  /** As `ovs-vsctl` does: until ovs-vswitchd has acted on the change, it forwards as before. */
  private async transactAndWait(operations: readonly Operation[]): Promise<void> {
    const { client } = this;
    const [root] = client.table('Open_vSwitch').keys();
    if (!root) throw new Error('it has not been initialised');
    const count = client.ops.mutate('Open_vSwitch', root, { next_cfg: { add: 1 } });
    await client.transact([...operations, count]);
    const wanted = client.table('Open_vSwitch').get(root)?.next_cfg ?? 0;
    const signal = AbortSignal.timeout(APPLY_MS);
    while ((client.table('Open_vSwitch').get(root)?.cur_cfg ?? 0) < wanted) {
      await once(client, 'update', { signal }).catch(() => {
        throw new Error('ovs-vswitchd did not act on it');
      });
    }
  }

  private async setKey({ uuid }: BridgeView, key: string, value: string | null): Promise<void> {
    const external_ids = value ? { set: { [key]: value } } : { delete: [key] };
    await this.client.transact([this.client.ops.mutate('Bridge', uuid, { external_ids })]);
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
    const live = { tag: port.tag, mode: port.vlan_mode, trunks: [...port.trunks] };
    const note = port.external_ids.get(SEAL_KEY);
    const vlans = ownersSettings(live, note);
    const found = (['deaf', 'mute'] as const).find((at) =>
      isDeepStrictEqual(live, sealed(vlans, at)),
    );
    const seal = note === undefined ? 'none' : (found ?? 'broken');
    const row: PortRow = { uuid: portUuid, isBond: port.interfaces.size > 1, vlans, seal };
    return [...port.interfaces]
      .flatMap((uuid) => this.client.table('Interface').get(uuid) ?? [])
      .map(({ name, type, ofport, ofport_request, external_ids }) => ({
        row,
        name,
        type,
        isOvns: external_ids.has('ovn-installed'),
        ofport: ofport !== null && ofport > 0 ? ofport : null,
        requestedOfport: ofport_request,
        ifaceId: external_ids.get('iface-id') ?? null,
        mac: external_ids.get('attached-mac') ?? null,
        inOtherVlan: vlansOf(vlans).native !== 0,
      }));
  }
}
