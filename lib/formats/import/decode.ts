import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

import { decodeText } from '../documents/decode';
import { ManifestError } from '../documents/problems';
import type { PlanBuilder } from './builder';
import { ImportError } from './plan';

const BINARY_STARTS: readonly [RegExp, string][] = [
  [/^(PK\x03\x04|\xd0\xcf\x11\xe0)/, 'a workbook or an archive. Save the sheet as CSV'],
  [/^\x1f\x8b/, 'compressed. Unpack it first'],
];

const WINDOWS = 'cp1252';
const ENCODINGS = ['utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', WINDOWS];

/** Reads UTF-8, UTF-16, and the Windows-1252 that Excel writes for a plain "CSV". */
export function decodeFile(content: Uint8Array, plan?: PlanBuilder): string {
  const start = String.fromCharCode(...content.subarray(0, 4));
  const binary = BINARY_STARTS.find(([pattern]) => pattern.test(start));
  if (binary) throw new ImportError(`This file is ${binary[1]}.`);
  // All of it is looked at, since the first accent may be in the last row.
  const options = { includeEncodings: ENCODINGS, maxBytes: content.length + 1, compatNames: false };
  const encoding = chardet.detect(content, options).encoding ?? 'utf-8';
  // iconv-lite is the better judge of byte order, and drops the mark itself.
  const text = iconv.decode(content, encoding.replace(/-(sig|le|be)$/, ''));
  if (encoding === WINDOWS && /[^\0-\x7f]/.test(text)) {
    plan?.warn('It is not UTF-8, and was read as Windows-1252. Check the accents in names.');
  }
  try {
    return decodeText('', text);
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    const line = error.problems[0]?.line;
    throw new ImportError(`Line ${line} is not UTF-8 or UTF-16 text. Save the file as UTF-8.`);
  }
}
