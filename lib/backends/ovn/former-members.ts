import { z } from 'zod';

import { type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';

import type { Difference } from './compare-row';
import type { DesiredState } from './desired';
import type { LiveRows } from './northbound';
import { Note, type NoteLabels, noteText } from './note';
import type { Southbound } from './southbound';

interface FormerMemberParts {
  live: LiveRows;
  desired: DesiredState;
  southbound: Southbound | undefined;
  portName(interfaceId: string): string;
}

const noteEntry = z.tuple([z.string(), z.array(z.string())]);

/** The ports that have left a group, a network or a policy's scope. They keep its rules until their chassis has heard. */
export class FormerMembers {
  private readonly byHolder = new Map<ObjectKey, Set<string>>();
  private readonly note: Note<z.infer<typeof noteEntry>>;
  private lastRead: string | undefined;

  constructor(private readonly parts: FormerMemberParts) {
    this.note = new Note(parts.live, parts.desired.installationId, 'former-members', noteEntry);
  }

  get isEmpty(): boolean {
    return this.byHolder.size === 0;
  }

  /** By name. */
  of(holder: ObjectKey): Iterable<string> {
    return this.byHolder.get(holder) ?? [];
  }

  /** Notes who leaves while `change` swaps these objects in the desired state. */
  watch<Result>(keys: Iterable<ObjectKey>, change: () => Result): Result {
    const { desired, portName, southbound } = this.parts;
    const placed = [...keys].flatMap((key) => {
      const within = key.startsWith('interface:') && desired.object(key)?.within;
      const port = within && portName(splitKey(key).id);
      return port && southbound?.placementOf(port) ? { key, port, within } : [];
    });
    const result = change();
    for (const { key, port, within } of placed) {
      for (const holder of within) {
        if (!desired.object(key)?.within.includes(holder)) this.add(holder, port);
      }
    }
    return result;
  }

  /** For a holder that no interface lists as its own. */
  left(holder: ObjectKey, interfaceIds: readonly string[]): void {
    const { portName, southbound } = this.parts;
    for (const port of southbound ? interfaceIds.map(portName) : []) {
      if (!southbound?.isKnown || southbound.placementOf(port)) this.add(holder, port);
    }
  }

  /** Takes in the departures that other servers, or earlier ones, have written. */
  follow(): void {
    if (this.note.text === this.lastRead) return;
    this.lastRead = this.note.text;
    for (const [holder, ports] of this.note.read()) {
      for (const port of ports) this.add(holder as ObjectKey, port);
    }
  }

  /**
   * The note for a write of these differences, which may hold departures from before this server began.
   * One that is outdated is worth no write of its own: a chassis that has confirmed is not waited for.
   */
  noteFor(differences: ReadonlyMap<string, Difference>): NoteLabels {
    const { live, desired, southbound } = this.parts;
    for (const [uuid, { table, sets }] of southbound ? differences : []) {
      if (!sets.ports?.delete.length) continue;
      const holder = objectKey(table === 'Logical_Switch' ? 'network' : 'security_group', uuid);
      for (const row of desired.object(holder) ? sets.ports.delete : []) {
        const port = live.table('Logical_Switch_Port').get(row)?.name;
        if (port && (!southbound?.isKnown || southbound.placementOf(port))) this.add(holder, port);
      }
    }
    const entries = [...this.byHolder].map(([holder, ports]) => [holder, [...ports]]);
    return this.note.changeTo(noteText(entries));
  }

  /** `sequence` must cover every departure so far. */
  forgetConfirmed(sequence: number): void {
    const { southbound } = this.parts;
    if (!southbound?.isKnown) return;
    for (const [holder, ports] of this.byHolder) {
      for (const port of ports) {
        if ((southbound.placementOf(port)?.sequence ?? sequence) === sequence) ports.delete(port);
      }
      if (ports.size === 0) this.byHolder.delete(holder);
    }
  }

  private add(holder: ObjectKey, port: string): void {
    this.byHolder.set(holder, (this.byHolder.get(holder) ?? new Set<string>()).add(port));
  }
}
