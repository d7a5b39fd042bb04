// Run by limits.test.ts, with a small heap. Prints why each file is refused.
import { readDocuments } from '@/lib/formats/documents';
import { readImport } from '@/lib/formats/import/read';
import { DEFAULT_LIMITS } from '@/lib/model/limits';

const { importBytes, requestBytes } = DEFAULT_LIMITS;
const HEADINGS = 'group,direction,protocol,ports,remote\n';

function filled(size: number, start: string, repeated: string) {
  const file = Buffer.alloc(size, repeated);
  file.write(start);
  return file;
}

const imported = (start: string, repeated: string) =>
  readImport(filled(importBytes, start, repeated), DEFAULT_LIMITS);
const levels = Array.from(
  { length: 12 },
  (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(8)}]`,
);

for (const read of [
  () => imported('', '['),
  () => imported('[{},{}', ',{}'),
  () => imported(HEADINGS, '\n'),
  () => imported(HEADINGS, ','),
  () => readDocuments('a.yaml', filled(requestBytes, '', '[')),
  () => readDocuments('a.yaml', ['a0: &a0 [x]', ...levels].join('\n')),
]) {
  try {
    read();
    console.log('accepted');
  } catch (error) {
    console.log((error as Error).message);
  }
}
