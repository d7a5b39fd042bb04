import { decodeText } from '../documents/decode';
import { ManifestError } from '../documents/problems';
import type { PlanBuilder } from './builder';
import { ImportError } from './plan';

const BINARY_STARTS: readonly [RegExp, string][] = [
  [/^(PK\x03\x04|\xd0\xcf\x11\xe0)/, 'a workbook or an archive. Save the sheet as CSV'],
  [/^\x1f\x8b/, 'compressed. Unpack it first'],
];

/** Reads UTF-8, UTF-16, and the Windows-1252 that Excel writes for a plain "CSV". */
export function decodeFile(content: Uint8Array, plan: PlanBuilder): string {
  const start = String.fromCharCode(...content.subarray(0, 4));
  const binary = BINARY_STARTS.find(([pattern]) => pattern.test(start));
  if (binary) throw new ImportError(`This file is ${binary[1]}.`);
  try {
    return decodeText('', content);
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    const line = error.problems[0]?.line;
    // Read as Windows-1252, the sound part of a damaged UTF-8 file would be garbled too.
    const hasUtf8 = /[^\0-\x7f\uFFFD]/.test(new TextDecoder().decode(content));
    if (hasUtf8 || content.includes(0)) {
      throw new ImportError(`Line ${line} is not UTF-8 or UTF-16 text. Save the file as UTF-8.`);
    }
    plan.warn('It is not UTF-8, and was read as Windows-1252. Check the accents in names.');
    // Unless it streams, Node reads this encoding as Latin-1, which has no dashes.
    return decodeText('', new TextDecoder('windows-1252').decode(content, { stream: true }));
  }
}
