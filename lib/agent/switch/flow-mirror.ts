import { groupBy } from '@/lib/policy/group-by';

import type { Channel } from './channel';
import type { BridgeTools, LiveFlow } from './tools';

/** Below this, one dump of everything is as quick as a few of single cookies. */
const FEW_FLOWS = 1000;
const MOST_COOKIES = 16;
/** For whatever the switch may fail to announce. */
const TRUSTED_MS = 300_000;

interface Copy {
  byCookie: Map<string, LiveFlow[]>;
  flows: LiveFlow[];
  dumpedAt: number;
}

/** A bridge's flows. Of a large bridge it reads again only the cookies that the switch says have changed. */
export class FlowMirror {
  private copy: Promise<Copy | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly tools: Pick<BridgeTools, 'dump' | 'countFlows'>,
    private readonly channel: Pick<Channel, 'takeChangedCookies'>,
  ) {}

  /** Call it after an exchange on the channel, which then has heard of every earlier change. */
  async read(): Promise<LiveFlow[]> {
    const changed = this.channel.takeChangedCookies();
    const next = this.copy.then(
      async (copy) => (copy && changed && (await this.update(copy, changed))) ?? this.dumpAll(),
    );
    this.copy = next.catch(() => undefined);
    return (await next).flows;
  }

  private async dumpAll(): Promise<Copy> {
    const flows = await this.tools.dump();
    return { byCookie: groupBy(flows, ({ cookie }) => cookie), flows, dumpedAt: performance.now() };
  }

  private async update(copy: Copy, changed: ReadonlySet<string>): Promise<Copy | undefined> {
    const { byCookie, dumpedAt } = copy;
    const isOld = performance.now() - dumpedAt > TRUSTED_MS;
    if (isOld || copy.flows.length < FEW_FLOWS || changed.size > MOST_COOKIES) return undefined;
    for (const cookie of changed) {
      const flows = await this.tools.dump({ cookies: `${cookie}/-1` });
      if (flows.length > 0) byCookie.set(cookie, flows);
      else byCookie.delete(cookie);
    }
    const flows = changed.size > 0 ? [...byCookie.values()].flat() : copy.flows;
    // A flow that takes another's place is announced under its own cookie alone.
    return (await this.tools.countFlows()) === flows.length ? { ...copy, flows } : undefined;
  }
}
