export const NDJSON = 'application/x-ndjson';

export interface Refusal {
  message: string;
  fields?: readonly { field: string; message: string }[];
}

export type ProgressLine<Progress, Result> =
  { progress: Progress } | { result: Result } | { error: Refusal };

/** Follows an answer that reports progress, up to its result. A refusal is thrown as `toError` makes it. */
export async function followProgress<Progress, Result>(
  chunks: AsyncIterable<Uint8Array>,
  onProgress: (progress: Progress) => void,
  toError: (refusal: Refusal) => Error = ({ message }) => new Error(message),
): Promise<Result> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    for (const text of lines) {
      const line = JSON.parse(text) as ProgressLine<Progress, Result>;
      if ('result' in line) return line.result;
      if ('error' in line) throw toError(line.error);
      onProgress(line.progress);
    }
  }
  throw new Error(
    'The answer was cut short. All of it was saved, or nothing: run it again to see.',
  );
}
