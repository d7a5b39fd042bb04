import { readlink, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

import { portsNamedBy } from './plan';
import { withShutPorts } from './state/changes';
import type { StateFolder } from './state/folder';
import type { HostState, StoredObject } from './state/schema';
import type { BridgeView, SwitchDatabase } from './switch/database';

const LINK = 'unsaved';

export const OUTDATED =
  "The saved state is older than what this host last enforced, so the server's ports are kept shut until it has been heard.";

/** What to enforce in place of an outdated state. A sealed port with no object had one that was lost. */
export function distrust(
  state: HostState,
  active: readonly StoredObject[],
  allBridges: readonly BridgeView[],
): StoredObject[] {
  const lost = allBridges.flatMap((bridge) => {
    if (bridge.owner !== state.folderId) return [];
    const own = active.filter((object) => object.bridge === bridge.name);
    const claimed = new Set(own.flatMap((object) => portsNamedBy(object, bridge)));
    return bridge.ports
      .filter((port) => port.row.seal !== 'none' && !claimed.has(port))
      .map(({ name }) => ({ name, bridge: bridge.name, port: { tap: name } }));
  });
  const standIns = withShutPorts(state, lost).objects.slice(state.objects.length);
  const guard = { kind: 'shut', reason: OUTDATED } as const;
  return [...active, ...standIns].map((at) => (at.origin === 'local' ? at : { ...at, guard }));
}

/**
 * Remembers, past a restart of the host, that it enforced a generation which it could not save: the
 * saved one may admit what has been forbidden since. The mark goes wherever there is still room, in
 * a symbolic link, which needs no block of the disk, and on the bridges in the switch's database.
 */
export class UnsavedMark {
  private readonly link: string;

  constructor(
    private readonly folder: StateFolder,
    private readonly database: SwitchDatabase,
  ) {
    this.link = join(folder.dir, LINK);
  }

  async isAheadOf({ managed }: HostState, bridges: readonly BridgeView[]): Promise<boolean> {
    const linked = await this.readLink();
    if (!managed) return linked !== null;
    return [linked, ...bridges.map(({ unsavedMark }) => unsavedMark)].some((mark) => {
      const [, generation, installation] = /^(\d+) (.*)$/.exec(mark ?? '') ?? [];
      return installation === managed.installation && Number(generation) > managed.generation;
    });
  }

  /** Sets or clears it. Call only with a state that it is not ahead of. */
  async update({ managed }: HostState, bridges: readonly BridgeView[]): Promise<void> {
    const isDue = managed && this.folder.lacksObjects;
    const mark = isDue ? `${managed.generation} ${managed.installation}` : null;
    await Promise.allSettled([
      this.setLink(mark),
      ...bridges.map((bridge) => this.database.setUnsavedMark(bridge, mark)),
    ]);
  }

  private readLink(): Promise<string | null> {
    return readlink(this.link).catch(() => null);
  }

  private async setLink(mark: string | null): Promise<void> {
    if (mark === (await this.readLink())) return;
    if (!mark) return rm(this.link);
    const draft = `${this.link}.draft`;
    await rm(draft, { force: true });
    await symlink(mark, draft);
    await rename(draft, this.link);
  }
}
