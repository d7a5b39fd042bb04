import { isOperator } from '@/lib/auth/permissions';
import { isServiceError } from '@/lib/model/errors';

import { authenticate } from '../identity/authenticate';
import type { Call } from '../route';

const EVENT = new TextEncoder().encode('event: changed\ndata:\n\n');

/** The events carry no data, and come only for what the caller's project may see. */
export function streamChanges({ runtime, request, actor }: Call): Response {
  let listening: Promise<() => void>;
  let isOver = false;
  const stop = async (): Promise<void> => {
    isOver = true;
    (await listening)();
  };

  const body = new ReadableStream<Uint8Array>({
    async start(stream) {
      const send = (): void => {
        // One unread event is as good as many, so a stalled reader costs no memory.
        if (!isOver && stream.desiredSize) stream.enqueue(EVENT);
      };
      // Access may have been withdrawn on any server, so each event asks again.
      listening = runtime.statusWatch.add(actor, async () => {
        const now = await authenticate(runtime, request, { allowCookie: true }).catch(
          (error: unknown) => {
            if (!isServiceError(error) || error.status !== 403) throw error;
          },
        );
        if (now?.projectId === actor.projectId && isOperator(now) === isOperator(actor))
          return send();
        if (!isOver) stream.close();
        await stop();
      });
      await listening;
      send();
    },
    cancel: stop,
  });
  // The last header keeps nginx from holding events back.
  const headers = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
  return new Response(body, { headers });
}
