import { apiUrl } from '@/components/session/project-api';
import type { ShownProjectId } from '@/lib/auth/project-url';
import { followProgress, NDJSON, type Refusal } from '@/lib/formats/progress-lines';
import type { ImportProgress } from '@/lib/transfer/import/schema';

/** Its field says what is missing: `group` for a file that names none, and `policy` for one that denies. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly field: string | undefined,
  ) {
    super(message);
  }
}

interface Upload {
  path: string;
  /** Those that are empty or false are not sent. */
  options: object;
  onProgress?(progress: ImportProgress): void;
  signal?: AbortSignal;
}

/** Goes to the API, since a server action can neither take a file this large nor report progress. */
export async function upload<Summary>(
  projectId: ShownProjectId,
  file: File,
  { path, options, onProgress = () => {}, signal }: Upload,
): Promise<Summary> {
  const given = Object.entries(options).filter(([, value]) => value);
  const query = given.map(([name, value]) => [name, String(value)]);
  const response = await fetch(apiUrl(projectId, path, query), {
    method: 'POST',
    headers: { accept: NDJSON, 'x-portcullis-panel': '1' },
    body: file,
    signal,
  }).catch(() => {
    throw new Error('The server cannot be reached, or the file has changed. Choose it again.');
  });
  if (!response.ok || !response.body) throw toError(await refusalOf(response));
  return followProgress(chunksOf(response.body), onProgress, toError);
}

async function refusalOf(response: Response): Promise<Refusal> {
  if (response.status === 401) return { message: 'Your session has ended. Sign in again.' };
  const body = (await response.json().catch(() => ({}))) as { NeutronError?: Refusal };
  return body.NeutronError ?? { message: `The server answered ${response.status}.` };
}

function toError({ message, fields }: Refusal): Error {
  return new Refused(message, fields?.[0]?.field);
}

/** Safari cannot iterate over a stream. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
