import type { FlowSet } from './flow-set';
import type { BridgeTools, LiveFlow } from './switch/tools';

/** Compares the sets that are written whole with what a bridge holds. */
export class SetComparer {
  /** For each id, how the switch printed flows that were found right. Saves comparing them again. */
  private verified = new Map<number, { lines: string; printed: string }>();

  constructor(private readonly tools: BridgeTools) {}

  async findStale(
    sets: readonly FlowSet[],
    live: ReadonlyMap<number | undefined, LiveFlow[]>,
  ): Promise<FlowSet[]> {
    const looksWhole = sets.filter(({ id, cookie, lines }) => {
      const flows = live.get(id);
      return flows?.length === lines.length && flows.every((flow) => flow.cookie === cookie);
    });
    const forms = new Map(
      looksWhole.map(({ id, lines }) => {
        const printed = (live.get(id) ?? []).map(({ text }) => text).join('\n');
        return [id, { lines: lines.join('\n'), printed }];
      }),
    );
    const unverified = looksWhole.filter(({ id }) => {
      const [known, now] = [this.verified.get(id), forms.get(id)];
      return known?.lines !== now?.lines || known?.printed !== now?.printed;
    });
    const altered = await this.tools.ownersOfMissing(
      unverified.flatMap(({ lines }) => lines),
      unverified.flatMap(({ id }) => live.get(id) ?? []),
    );
    this.verified = new Map([...forms].filter(([id]) => !altered.has(id)));
    return sets.filter(({ id }) => !this.verified.has(id));
  }
}
