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
      const send = (): void => {
        gathering = undefined;
        // One unread event is as good as many, so a stalled reader costs no memory.
        if (stream.desiredSize) stream.enqueue(encoder.encode('event: changed\ndata:\n\n'));
      };
      const unsubscribe = runtime.enforcement.subscribe(() => {
        gathering ??= setTimeout(send, GATHER_MS);
      });
      const beat = async (): Promise<void> => {
        const actor = await authenticate(runtime, request, { allowCookie: true }).catch(() => null);
        if (actor) return send();
        stop();
        stream.error(new Error('The session has ended'));
      };
      const heartbeat = setInterval(() => void beat(), HEARTBEAT_MS);
      stop = () => {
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
