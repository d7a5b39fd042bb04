import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

export const CSV = 'text/csv; charset=utf-8';

/** `fileName` is the product's own text, never a user's. Pieces are made only as fast as the client reads. */
export function download(
  fileName: string,
  type: string,
  content: string | Iterable<string> | AsyncIterable<string>,
): Response {
  // Without the mark, Excel reads UTF-8 as the local code page.
  const start = type === CSV ? '\uFEFF' : '';
  const body =
    typeof content === 'string'
      ? start + content
      : (Readable.toWeb(
          Readable.from(inTurns(start, content), { objectMode: false }),
        ) as ReadableStream);
  const headers = {
    'content-type': type,
    'content-disposition': `attachment; filename="${fileName}"`,
  };
  return new Response(body, { headers });
}

async function* inTurns(
  start: string,
  pieces: Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<Buffer> {
  yield Buffer.from(start);
  for await (const piece of pieces) {
    yield Buffer.from(piece);
    await nextTurn();
  }
}
