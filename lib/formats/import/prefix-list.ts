import { quoted } from '@/lib/policy/parsed';
import { formatPrefix, hasHostBits, networkOf, parsePrefix } from '@/lib/policy/prefix';

import { ManifestError, type Problem } from '../documents/problems';
import { decodeFile } from './decode';

/**
 * Reads a feed: a prefix or an address a line, with comments after `#` or `;`. One bad line refuses
 * it all, since an error page in its place must not empty a block list.
 */
export function readPrefixList(file: string, content: Uint8Array): string[] {
  const prefixes = new Set<string>();
  const problems: Problem[] = [];
  for (const [index, line] of decodeFile(content).split('\n').entries()) {
    const entry = line.replace(/[#;].*/s, '').trim();
    if (entry === '') continue;
    const refuse = (cause: string): void =>
      void problems.push({
        file,
        line: index + 1,
        field: '',
        message: `${quoted(entry)} ${cause}`,
      });
    const prefix = parsePrefix(entry);
    if (!prefix) refuse('is not one address or prefix');
    else if (hasHostBits(prefix))
      refuse(`has host bits, and would mean all of ${formatPrefix(networkOf(prefix))}`);
    else if (parsePrefix(/^[^#;]*;([^#;]*)/.exec(line)?.[1]?.trim() ?? ''))
      refuse('has another address behind a semicolon; give each a line');
    else prefixes.add(formatPrefix(prefix));
  }
  if (problems.length > 0) throw new ManifestError(problems);
  return [...prefixes];
}
