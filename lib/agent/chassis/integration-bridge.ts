import { hostname } from 'node:os';
import { join } from 'node:path';

import { OvsdbClient } from '@/lib/ovsdb';

import { datapathOf } from '../switch/tools';

const TABLES = {
  Open_vSwitch: { external_ids: 'map' },
  Bridge: { name: 'string', ports: 'uuid-set', datapath_type: 'string', external_ids: 'map' },
  Port: { interfaces: 'uuid-set' },
  Interface: { ofport: 'optional-integer', external_ids: 'map' },
} as const;

export interface ChassisIdentity {
  name: string;
  hostname: string;
  bridge: string;
}

export interface PluggedPort {
  /** Several while a guest's old TAP has yet to be removed. */
  ofports: number[];
  /** Its conntrack zone, once ovn-controller has given it one. */
  zone: number | undefined;
}

export interface IntegrationBridge {
  name: string;
  /** As `ovs-appctl dpctl/...` names it. */
  datapath: string;
  /** By `iface-id`. */
  ports: Map<string, PluggedPort>;
}

/** A live copy of what ovn-controller reads from, and notes in, the host's own database. */
export class ChassisDatabase {
  private readonly client: OvsdbClient<typeof TABLES>;

  constructor(runDir: string, onChange: () => void) {
    const remote = `unix:${join(runDir, 'db.sock')}`;
    this.client = new OvsdbClient({ remote, database: 'Open_vSwitch', tables: TABLES });
    for (const event of ['ready', 'update', 'disconnected'] as const) {
      this.client.on(event, onChange);
    }
  }

  /** Resolves when it has loaded or failed. It goes on trying. */
  firstAttempt(): Promise<void> {
    return new Promise((resolve) => {
      for (const event of ['ready', 'connect-failed'] as const)
        this.client.once(event, () => resolve());
      this.client.start();
    });
  }

  get isReachable(): boolean {
    return this.client.ready;
  }

  /** Undefined on a host that is no chassis. The defaults are those of ovn-controller(8). */
  identity(): ChassisIdentity | undefined {
    const [root] = this.client.table('Open_vSwitch').values();
    const name = root?.external_ids.get('system-id');
    const setting = (key: string): string | undefined =>
      root?.external_ids.get(`${key}-${name}`) ?? root?.external_ids.get(key);
    if (!name || !setting('ovn-remote')) return undefined;
    return {
      name,
      hostname: setting('hostname') || hostname(),
      bridge: setting('ovn-bridge') || 'br-int',
    };
  }

  bridge(name: string): IntegrationBridge | undefined {
    const row = [...this.client.table('Bridge').values()].find((each) => each.name === name);
    if (!row) return undefined;
    const interfaces = [...row.ports]
      .flatMap((uuid) => [...(this.client.table('Port').get(uuid)?.interfaces ?? [])])
      .flatMap((uuid) => this.client.table('Interface').get(uuid) ?? []);
    const ports = new Map<string, PluggedPort>();
    for (const { ofport, external_ids } of interfaces) {
      const id = external_ids.get('iface-id');
      if (!id || ofport === null || ofport <= 0) continue;
      const zone = Number(row.external_ids.get(`ct-zone-${id}`)) || undefined;
      ports.set(id, { ofports: [...(ports.get(id)?.ofports ?? []), ofport], zone });
    }
    return { name, datapath: datapathOf(row.datapath_type), ports };
  }

  close(): void {
    this.client.close();
  }
}
