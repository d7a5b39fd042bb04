import { scanJson } from '@/lib/formats/scan-json';
import { ServiceError } from '@/lib/model/errors';
import { bodyTooLarge, type Limits } from '@/lib/model/limits';

/** Reads a JSON body, and gives up as soon as it passes a limit. */
export async function readJson(request: Request, limits: Limits): Promise<unknown> {
  const bytes = await readBytes(request, limits.requestBytes);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (depthOf(text) <= limits.jsonDepth) return JSON.parse(text);
  } catch (error) {
    const cause = bytes.length === 0 ? 'it is empty' : (error as Error).message;
    throw new ServiceError('MalformedRequestBody', `The body is not JSON in UTF-8: ${cause}.`);
  }
  const message = `The body is nested deeper than the limit of ${limits.jsonDepth} levels.`;
  throw new ServiceError('LimitExceeded', message);
}

export async function readBytes(request: Request, limit: number): Promise<Buffer> {
  const tooLarge = (): ServiceError =>
    new ServiceError('RequestEntityTooLarge', bodyTooLarge(limit));
  const declared = request.headers.get('content-length');
  if (Number(declared) > limit) throw tooLarge();
  if (declared !== null) return Buffer.from(await request.arrayBuffer());

  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    size += next.value.length;
    if (size > limit) throw tooLarge();
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

function depthOf(text: string): number {
  let [depth, deepest] = [0, 0];
  scanJson(text, (first) => {
    if (first === '{' || first === '[') deepest = Math.max(deepest, ++depth);
    if (first === '}' || first === ']') depth--;
  });
  return deepest;
}
