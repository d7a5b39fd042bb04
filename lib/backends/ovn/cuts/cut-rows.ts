import { createHash } from 'node:crypto';

import { compileCut, type Cut } from '@/lib/compile/ovn/cut';
import { CUT_KEY, decodeCut, encodeCut } from '@/lib/compile/ovn/cut-label';

import type { DesiredState } from '../desired';
import { isMarked, type LiveRows } from '../northbound';

export interface HeldCut extends Cut {
  readonly uuid: string;
  readonly ports: Set<string>;
}

const MAC = /^([\da-f]{2}:){5}[\da-f]{2}/i;

/** Which ports have which cuts, kept level with the desired state. */
export class CutRows {
  private readonly byUuid = new Map<string, HeldCut>();
  private readonly byPort = new Map<string, readonly HeldCut[]>();
  private readonly changed = new Set<HeldCut>();

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
  ) {}

  get all(): ReadonlyMap<string, HeldCut> {
    return this.byUuid;
  }

  get ofPorts(): ReadonlyMap<string, readonly HeldCut[]> {
    return this.byPort;
  }

  /** Equal cuts on one switch are one row, on whichever server they are made. */
  intern(cut: Cut, switchId: string): HeldCut {
    const place = cut.closing?.direction === 'egress' ? switchId : '';
    const hex = createHash('sha256')
      .update(`${this.desired.installationId} ${place} ${encodeCut(cut)}`)
      .digest('hex');
    return this.hold(hex.replace(/(.{8})(.{4})(.{3})(.{4})(.{12}).*/, '$1-$2-f$3-$4-$5'), cut);
  }

  assign(port: string, cuts: readonly HeldCut[]): void {
    for (const cut of this.byPort.get(port) ?? []) {
      cut.ports.delete(port);
      this.changed.add(cut);
    }
    for (const cut of cuts) {
      cut.ports.add(port);
      this.changed.add(cut);
    }
    if (cuts.length > 0) this.byPort.set(port, cuts);
    else this.byPort.delete(port);
  }

  remove(port: string, cut: HeldCut): void {
    const others = this.byPort.get(port)?.filter((each) => each !== cut);
    this.assign(port, others ?? []);
  }

  /** Takes in the cut that a live Port_Group holds, if it holds one. */
  learn(uuid: string): void {
    const row = this.live.table('Port_Group').get(uuid);
    const label =
      row && isMarked(row, this.desired.installationId) && row.external_ids.get(CUT_KEY);
    const cut = label && (this.byUuid.get(uuid) ?? decodeCut(label));
    if (!cut) return;
    const held = this.hold(uuid, cut);
    for (const port of row.ports) {
      if (!held.ports.has(port)) this.assign(port, [...(this.byPort.get(port) ?? []), held]);
    }
  }

  forget(uuid: string): void {
    const cut = this.byUuid.get(uuid);
    if (cut) for (const port of cut.ports) this.remove(port, cut);
  }

  /** Puts what has changed into the desired state, and gives the rows that this touches. */
  flush(): string[] {
    const touched = [...this.changed].flatMap((cut) => {
      const { uuid, ports } = cut;
      if (ports.size === 0) this.byUuid.delete(uuid);
      const rows = ports.size > 0 ? compileCut(uuid, cut, ports, (p) => this.macsOf(p)) : undefined;
      return [...this.desired.setDerived(`cut:${uuid}`, rows)];
    });
    this.changed.clear();
    return touched;
  }

  private hold(uuid: string, { until, closing }: Cut): HeldCut {
    const held = this.byUuid.get(uuid) ?? { uuid, until, closing, ports: new Set() };
    this.byUuid.set(uuid, held);
    this.changed.add(held);
    return held;
  }

  private macsOf(port: string): string[] {
    const wanted = this.desired.rows.get(port);
    const row =
      wanted?.table === 'Logical_Switch_Port'
        ? wanted.columns
        : this.live.table('Logical_Switch_Port').get(port);
    const pins = [...(row?.port_security ?? [])];
    const entries = pins.length > 0 ? pins : [...(row?.addresses ?? [])];
    return entries.flatMap((entry) => MAC.exec(entry)?.[0].toLowerCase() ?? []);
  }
}
