import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { z } from 'zod';

import type { ChassisOrders } from '@/lib/formats/chassis-protocol';

import { writeAtomically } from '../state/write-atomically';

const FILE = 'chassis.json';
/** A stopped guest's port is remembered for its next start, but not for ever. */
const UNPLUGGED_KEPT = 5000;
const INTERFACE_ID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

const stored = z.object({ ports: z.array(z.tuple([z.string(), z.boolean()])) });

/** Which ports to guard, kept on disk so that a restart needs no server. */
export class GuardList {
  /** Oldest first. Undefined until a server has taken this host for the chassis's. */
  private known: Map<string, boolean> | undefined;
  private saved = '';

  private constructor(private readonly path: string) {}

  /** A damaged file reads as an empty list, which guards every port that may be ours. */
  static async load(stateDir: string): Promise<GuardList> {
    const list = new GuardList(join(stateDir, FILE));
    try {
      list.saved = await readFile(list.path, 'utf8');
      list.known = new Map(stored.parse(JSON.parse(list.saved)).ports);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') list.known = new Map();
    }
    return list;
  }

  get isInUse(): boolean {
    return this.known !== undefined;
  }

  /** A new port that is named as our interfaces are is guarded until the server says otherwise. */
  isGuarded(name: string): boolean {
    return this.known?.get(name) ?? INTERFACE_ID.test(name);
  }

  take({ ports, foreign }: ChassisOrders): void {
    const named = new Map(foreign.map((name) => [name, false]));
    for (const { name, isGuarded } of ports) named.set(name, isGuarded);
    const others = [...(this.known ?? [])].filter(([name]) => !named.has(name));
    this.known = new Map([...others.slice(-UNPLUGGED_KEPT), ...named]);
  }

  async save(): Promise<void> {
    const content = `${JSON.stringify({ ports: [...(this.known ?? [])] })}\n`;
    if (!this.known || content === this.saved) return;
    await writeAtomically(this.path, content);
    this.saved = content;
  }
}
