import { runProgram } from '../run-program';
import { Channel } from '../switch/channel';
import type { BridgeTools } from '../switch/tools';

/** Not the mark of a plain bridge's flows, whose keeper would remove these. */
const COOKIE = '0x5043000000000001';
const COOKIES = `${COOKIE}/-1`;
/** OVN's flows in table 0 stay below 200. */
const PRIORITY = 40_000;
const [ROUTER_ADVERTISEMENT, REDIRECT] = [134, 137];
/** Shows a first fragment's ports to OVN's ACLs, so that they know a fragmented DHCP reply. */
const FRAGMENT_MODE = 'nx-match';

/** Keeps our flows in the integration bridge's first table, ahead of all that OVN does. */
export class RouterGuard {
  private channel: Channel | undefined;
  private watched: string | undefined;

  /** `onChange` hears that the first table has changed, as when ovn-controller starts and clears it. */
  constructor(private readonly onChange: () => void) {}

  /** Leaves exactly these ports guarded. */
  async keep(tools: BridgeTools, ofports: readonly number[]): Promise<void> {
    if (!this.channel?.isOpen || this.watched !== tools.socket) {
      this.close();
      [this.channel, this.watched] = [new Channel(tools.socket, this.onChange), tools.socket];
      await this.channel.watchFlows(0);
    }
    const wanted = ofports.flatMap((ofport) =>
      [ROUTER_ADVERTISEMENT, REDIRECT].map(
        (type) => `priority=${PRIORITY},icmp6,in_port=${ofport},icmp_type=${type} actions=drop`,
      ),
    );
    const live = await tools.dump({ cookies: COOKIES });
    const texts = new Set(live.map(({ text }) => text.replace(`cookie=${COOKIE}, `, '')));
    if (live.length !== wanted.length || wanted.some((flow) => !texts.has(flow))) {
      const additions = wanted.map((flow) => `flow add cookie=${COOKIE},table=0,${flow}`);
      await tools.bundle([`flow delete cookie=${COOKIES}`, ...additions]);
    }
    if (wanted.length === 0) return;
    await runProgram('ovs-ofctl', [
      ...['--timeout=60', 'set-frags'],
      ...[`unix:${tools.socket}`, FRAGMENT_MODE],
    ]);
  }

  close(): void {
    this.channel?.close();
  }
}
