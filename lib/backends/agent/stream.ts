import {
  type HostObject,
  PULSE_MS,
  type ServerMessage,
  type Standing,
} from '@/lib/formats/agent-protocol';

import type { SentRules } from './directed';
import { SharedSender } from './shared-sender';
import { hasSameBody } from './version';

export interface HostContents {
  objects: HostObject[];
  /** The operator rules that they name. */
  rules: ReadonlySet<SentRules>;
}

/** What the host should hold now. */
type Snapshot = () => HostContents & {
  generation: number;
  term?: string;
  closedBridges: string[];
};

/** One agent's open stream. It is sent everything once, and from then on only what differs. */
export class AgentStream {
  readonly body: ReadableStream<Uint8Array>;
  private controller!: ReadableStreamDefaultController<Uint8Array>;
  private sent = new Map<string, string>();
  private readonly shared = new SharedSender();
  private sentBridges: string;
  private isBehind = false;
  private isOver = false;
  private readonly pulse = setInterval(() => this.update(), PULSE_MS);

  constructor(
    readonly session: string,
    readonly tokenDigest: string,
    identity: Omit<Standing, 'generation'>,
    private readonly snapshot: Snapshot,
    private readonly onOver: () => void,
  ) {
    this.body = new ReadableStream({
      start: (controller) => void (this.controller = controller),
      pull: () => void (this.isBehind && this.update()),
      cancel: () => this.finish(),
    });
    const { generation, term, objects, rules, closedBridges } = snapshot();
    this.sentBridges = closedBridges.join();
    this.sent = versionsOf(objects);
    const shared = this.shared.changesTo(rules);
    this.send({
      type: 'all',
      ...identity,
      session,
      generation,
      term,
      objects,
      shared,
      closedBridges,
    });
  }

  /** Changes gather while the agent is not reading, so a stalled one costs no memory. */
  update(): void {
    this.isBehind = (this.controller.desiredSize ?? 0) <= 0;
    if (this.isBehind) return;
    const { generation, term, objects, rules, closedBridges } = this.snapshot();
    const isRemapped = closedBridges.join() !== this.sentBridges;
    this.sentBridges = closedBridges.join();
    const [before, after] = [this.sent, versionsOf(objects)];
    this.sent = after;
    const changed = objects.filter(({ id, version }) => before.get(id) !== version);
    const isRenumbered = ({ id, version }: HostObject): boolean =>
      hasSameBody(version, before.get(id));
    const renumbered = versionsOf(changed.filter(isRenumbered));
    this.send({
      type: 'changes',
      generation,
      term,
      objects: changed.filter((object) => !isRenumbered(object)),
      ...(renumbered.size > 0 && { versions: Object.fromEntries(renumbered) }),
      shared: this.shared.changesTo(rules),
      removed: [...before.keys()].filter((id) => !after.has(id)),
      ...(isRemapped && { closedBridges }),
    });
  }

  /** Sends it unless the agent has stopped reading. */
  offer(message: ServerMessage): boolean {
    // The opening, or a pulse, may be in the queue of an agent that is reading.
    if (this.isOver || (this.controller.desiredSize ?? 0) < -1) return false;
    this.send(message);
    return true;
  }

  send(message: ServerMessage): void {
    if (this.isOver) return;
    this.controller.enqueue(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
  }

  end(reason: string): void {
    if (this.isOver) return;
    this.send({ type: 'end', reason });
    this.controller.close();
    this.finish();
  }

  private finish(): void {
    if (this.isOver) return;
    this.isOver = true;
    clearInterval(this.pulse);
    this.onOver();
  }
}

function versionsOf(objects: readonly HostObject[]): Map<string, string> {
  return new Map(objects.map(({ id, version }) => [id, version]));
}
