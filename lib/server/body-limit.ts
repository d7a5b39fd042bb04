import type { IncomingMessage } from 'node:http';

import { bodyTooLarge } from '@/lib/model/limits';

import type { RequestListener } from './http';

/** Holds the panel to the APIs' limit. Next's own is fixed by the build, and does not name itself. */
export function withinBodyLimit(limit: number, panel: RequestListener): RequestListener {
  return async (request, response) => {
    const fits = request.headers['transfer-encoding']
      ? await arrivesWithin(limit, request)
      : Number(request.headers['content-length'] ?? 0) <= limit;
    if (fits) return panel(request, response);
    request.resume();
    // Next's client passes the text on only under exactly this type.
    response.writeHead(413, { 'content-type': 'text/plain' }).end(bodyTooLarge(limit));
  };
}

/** Reads a body of unknown length, and puts it back for the next reader if it fits. */
function arrivesWithin(limit: number, request: IncomingMessage): Promise<boolean> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const take = (): void => {
      // A read with nothing left would end the stream, and nothing could be put back.
      while (request.readableLength > 0) {
        const chunk = request.read() as Buffer;
        chunks.push(chunk);
        size += chunk.length;
      }
      if (size <= limit && !request.complete) return;
      request.off('readable', take);
      if (size <= limit) request.unshift(Buffer.concat(chunks));
      resolve(size <= limit);
    };
    if (request.complete) take();
    else request.on('readable', take);
  });
}
