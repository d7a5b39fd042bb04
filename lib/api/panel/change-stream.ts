import { isServiceError } from '@/lib/services/errors';

import { authenticate } from '../identity/authenticate';
import type { Call } from '../route';

/** A burst of changes makes one event. */
const GATHER_MS = 40;
const HEARTBEAT_MS = 15_000;

/** The events carry no data, so they tell nobody of another project's objects. */
export function streamChanges({ runtime, request }: Call): Response {
  const encoder = new TextEncoder();
  let stop = (): void => {};

  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      let gathering: NodeJS.Timeout | undefined;
      let isOver = false;
      const send = (): void => {
        // One unread event is as good as many, so a stalled reader costs no memory.
        if (stream.desiredSize) stream.enqueue(encoder.encode('event: changed\ndata:\n\n'));
      };
      // Access may have been withdrawn on any server, so each event asks again.
      const sendIfAllowed = async (): Promise<void> => {
        gathering = undefined;
        const actor = await authenticate(runtime, request, { allowCookie: true }).catch(
          (error: unknown) => {
            if (!isServiceError(error) || error.status !== 403) throw error;
          },
        );
        if (isOver) return;
        if (actor) return send();
        stop();
        stream.close();
      };
      const gather = (): void => {
        // While the database is away nothing is sent, and the heartbeat tries again.
        gathering ??= setTimeout(() => sendIfAllowed().catch(() => {}), GATHER_MS);
      };
      const unsubscribe = runtime.enforcement.subscribe(gather);
      const heartbeat = setInterval(gather, HEARTBEAT_MS);
      stop = () => {
        isOver = true;
        unsubscribe();
        clearTimeout(gathering);
        clearInterval(heartbeat);
      };
      send();
    },
    cancel: () => stop(),
  });
  // The last header keeps nginx from holding events back.
  const headers = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
  return new Response(body, { headers });
}
