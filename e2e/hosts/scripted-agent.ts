import { Connection } from '@/lib/agent/link/connection';
import { AGENT_PATHS, type Standing } from '@/lib/formats/agent-protocol';
import { OPERATOR_RULES } from '@/lib/formats/operator-protocol';

import type { Json } from '../support/client';

/** Speaks the protocol with no switch behind it, and confirms only when the test says so. */
export async function connectAgent(
  url: string,
  token: string,
  held?: Standing,
  capabilities = [OPERATOR_RULES],
) {
  const connection = new Connection(url, token);
  const messages = connection.messages(held, capabilities);
  const opening: Json = (await messages.next()).value;
  const objects = new Map<string, Json>(opening.objects.map((object: Json) => [object.id, object]));
  let { generation } = opening;

  async function next(): Promise<Json> {
    const message: Json = (await messages.next()).value;
    generation = message.generation ?? generation;
    for (const object of message.objects ?? []) objects.set(object.id, object);
    for (const id of message.removed ?? []) objects.delete(id);
    for (const [id, version] of Object.entries(message.versions ?? {}))
      objects.set(id, { ...objects.get(id), version });
    return message;
  }

  return {
    opening,
    objects,
    next,
    /** The next message that is more than a pulse. */
    async news(): Promise<Json> {
      for (;;) {
        const message = await next();
        if (
          message.type !== 'changes' ||
          message.shared ||
          message.objects.length + message.removed.length > 0
        )
          return message;
      }
    },
    confirm(state = 'enforced', more: object = {}) {
      const entries = [...objects].map(([id, { version }]) => [
        id,
        { version, state, flowCount: 1 },
      ]);
      const report = {
        agentVersion: 'test',
        capabilities,
        objects: Object.fromEntries(entries),
        bridges: [],
        localPins: [],
        shutTaps: [],
        ...more,
      };
      return connection.post(AGENT_PATHS.report, {
        session: opening.session,
        generation,
        report,
        packets: {},
      });
    },
    answer: (id: string, answer: object) => connection.post(AGENT_PATHS.answer, { id, answer }),
    /** Works even while `next` is waiting. */
    cutOff: () => connection.end(new Error('The agent was cut off.')),
    hangUp: () => messages.return(undefined),
  };
}
