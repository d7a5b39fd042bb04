import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { readFile } from 'node:fs/promises';
import { buffer, text } from 'node:stream/consumers';

import { z } from 'zod';

import type { Method } from '@/lib/api/route';
import { followProgress, NDJSON } from '@/lib/formats/progress-lines';
import type { FieldProblem } from '@/lib/model/errors';

const SILENCE_LIMIT_SECONDS = 120;

export interface JsonRequest {
  method: Method;
  url: string;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is bytes. */
  body?: unknown;
  caFile?: string;
  signal?: AbortSignal;
  /** For a route that reports its progress. */
  onProgress?: (progress: unknown) => void;
}

/** The server's refusal. Its message is the server's own sentence. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** Such as `PortNotFound`. Keystone's routes give none. */
    readonly type?: string,
    readonly fields: FieldProblem[] = [],
  ) {
    super(message);
  }
}

const refusal = z.object({
  message: z.string(),
  type: z.string().optional(),
  fields: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
const envelope = z.object({ NeutronError: refusal.optional(), error: refusal.optional() });

/**
 * Throws an `ApiError` unless the server agrees. A download comes back as bytes. No redirect is
 * followed: requests hold secrets.
 */
export async function requestJson(
  request: JsonRequest,
): Promise<{ headers: IncomingHttpHeaders; body: unknown }> {
  const response = await answerTo(request, async () =>
    send(request, request.caFile && (await readFile(request.caFile))),
  );
  const { statusCode: status = 0, headers } = response;
  if (request.onProgress && headers['content-type'] === NDJSON) {
    return { headers, body: await followProgress(response, request.onProgress) };
  }
  if (status === 200 && headers['content-disposition']) {
    return { headers, body: await answerTo(request, () => buffer(response)) };
  }
  const content = await answerTo(request, () => text(response));
  const body = parseJson(content);
  const succeeded = status >= 200 && status < 300;
  if (succeeded && (body !== undefined || content === '')) return { headers, body };

  const { NeutronError, error = NeutronError } = envelope.safeParse(body).data ?? {};
  if (error) throw new ApiError(error.message, status, error.type, error.fields);
  const answer = headers.location ? `a redirect to ${headers.location}` : `status ${status}`;
  const message = `${request.url} answered with ${answer}, and not as Portcullis does. Check the address.`;
  throw new ApiError(message, status);
}

async function answerTo<T>(request: JsonRequest, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new Error(`No answer from ${new URL(request.url).origin}: ${message || code}`, { cause });
  }
}

function send(
  { method, url, headers, body, signal, onProgress }: JsonRequest,
  ca: Buffer | string | undefined,
): Promise<IncomingMessage> {
  const isFile = body instanceof Uint8Array;
  const content = isFile ? body : (JSON.stringify(body) ?? '');
  const options = {
    method,
    signal,
    ca: ca || undefined,
    timeout: SILENCE_LIMIT_SECONDS * 1000,
    headers: {
      'content-type': isFile ? 'application/octet-stream' : 'application/json',
      ...(onProgress && { accept: NDJSON }),
      'content-length': Buffer.byteLength(content),
      ...headers,
    },
  };
  return new Promise((resolve, reject) => {
    const outgoing = (url.startsWith('https:') ? https : http).request(url, options, resolve);
    outgoing.on('timeout', () => {
      outgoing.destroy(new Error(`it was silent for ${SILENCE_LIMIT_SECONDS} seconds`));
    });
    outgoing.on('error', reject).end(content);
  });
}

function parseJson(content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    return undefined;
  }
}
