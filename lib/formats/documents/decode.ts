import { syntaxError } from './problems';

/** Gives a file's text with no byte order mark, and with `\n` for every kind of line end. */
export function decodeText(file: string, content: Uint8Array | string): string {
  const decoded =
    typeof content === 'string' ? content : new TextDecoder(encodingOf(content)).decode(content);
  // Joining files with `cat` leaves their marks at the start of later lines.
  const text = decoded.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, '');
  const unreadable = text.search(/[\0\uFFFD\p{Surrogate}]/u);
  if (unreadable >= 0) {
    const line = text.slice(0, unreadable).split('\n').length;
    throw syntaxError(file, line, 'this is not UTF-8 or UTF-16 text; save the file as UTF-8');
  }
  return text;
}

/** YAML 1.2, section 5.2: by the byte order mark, or else by the zero beside an ASCII character. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
