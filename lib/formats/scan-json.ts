import { createScanner } from 'jsonc-parser';

/**
 * Tells of each token's first character, so that limits can be checked before anything is built.
 * It gives false if it met a broken token and stopped: `JSON.parse` will fail there too.
 */
export function scanJson(text: string, onToken: (first: string, offset: number) => void): boolean {
  const scanner = createScanner(text);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    onToken(text.charAt(offset), offset);
    if (scanner.getTokenError()) return false;
  }
  return true;
}
