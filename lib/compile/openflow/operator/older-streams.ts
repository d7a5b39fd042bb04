// A port with port security off is tracked only from its first operator rule on. Conntrack takes
// whoever speaks next on an older connection for its client, and that may be its server.
import { TCP, UDP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';

import { LABEL, labelled } from '../connection';
import type { Action, Flow } from '../flow';
import type { Match } from '../match';
import { PRIORITY, setStage, STAGE, TABLE, TRACKED } from '../pipeline';
import { type Governed, inStage, judge, sidesOf } from './above-groups';
import { ask, BIT, copyBit, oppositeOf, setBit, type View } from './lookup';

/** Systems pick a client's port from the upper half. */
const FROM_SERVER = {
  sourcePort: { value: 0, mask: 0x8000 },
  destinationPort: { value: 0x8000, mask: 0x8000 },
};

/** What looks like a server's packet is dropped if the rules deny either end to have begun its connection. */
export function* olderStreamFlows(port: Governed, direction: Direction): Generator<Flow> {
  const table = TABLE[direction];
  const tracked = STAGE[direction] + TRACKED;
  const flow = (priority: number, match: Match, actions: readonly Action[]): Flow => {
    return { table, priority, match: { reg6: port.id, reg7: tracked, ...match }, actions };
  };
  const judgeBothWays = (begun: Direction, view: View, reversedView: View): Action[] => [
    ...ask(port.ruleSetId, { direction: oppositeOf(begun), view: reversedView }),
    copyBit(BIT.denied, BIT.replyDenied),
    ...judge(port, { direction: begun, view }, table),
  ];

  for (const [side, begun] of sidesOf(direction)) {
    yield flow(
      PRIORITY.askAsReply,
      { connection: ['+trk', '-inv', side], connectionLabel: labelled('maybeTurned') },
      judgeBothWays(begun, 'original', 'turned'),
    );
  }
  for (const family of [4, 6] as const) {
    // It passes with no connection, which the client's next packet then begins the right way round.
    yield flow(
      PRIORITY.askAsReply,
      { connection: ['+trk', '+new'], ip: { family, protocol: TCP, hasAck: true, ...FROM_SERVER } },
      [setBit('alone'), ...judgeBothWays(direction, 'packet', 'reply')],
    );
    if (!port.isNewlyTracked) continue;
    // UDP shows no handshake, so only time tells. The label lasts for as long as the stream does.
    const labelBits = [LABEL[direction], LABEL.maybeTurned];
    yield flow(
      PRIORITY.labelOlder,
      {
        reg7: inStage(tracked, { alone: false, denied: false }),
        connection: ['+trk', '+new', '-inv'],
        connectionLabel: labelled('maybeTurned', false),
        ip: { family, original: { protocol: UDP, ...FROM_SERVER } },
      },
      [setStage(tracked), { kind: 'commit', zone: port.id, labelBits, table }],
    );
  }
}
