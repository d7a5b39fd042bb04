import { NDJSON, type ProgressLine } from '@/lib/formats/progress-lines';
import { isServiceError } from '@/lib/model/errors';

import { internalError } from './error-reply';
import type { Call } from './route';

/**
 * Answers with the work's result. A client that accepts NDJSON gets lines of progress first; the
 * status is then 200 whatever happens, and a refusal is the last line.
 */
export function withProgress<Progress, Result extends object>(
  { request, runtime }: Call,
  work: (onProgress?: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> | Response {
  if (!request.headers.get('accept')?.includes(NDJSON)) return work();

  // The transaction goes on when the client leaves, as any other write does.
  let isHeard = true;
  const body = new ReadableStream<Uint8Array>({
    cancel: () => void (isHeard = false),
    start(controller) {
      const send = (line: ProgressLine<Progress, Result>): void => {
        if (isHeard) controller.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
      };
      void work((progress) => send({ progress }))
        .then((result) => send({ result }))
        .catch((error: unknown) => {
          if (isServiceError(error)) {
            return send({ error: { message: error.message, fields: error.details.fields } });
          }
          runtime.log.error({ err: error }, 'A call failed');
          send({ error: { message: internalError(runtime).message } });
        })
        .finally(() => isHeard && controller.close());
    },
  });
  return new Response(body, { headers: { 'content-type': NDJSON, 'x-accel-buffering': 'no' } });
}
