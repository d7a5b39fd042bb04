import { scanJson } from '../scan-json';
import { ImportError, type ImportLimits, overLimit } from './plan';

/** Neutron writes about 20 values for a rule. Without a bound, 50 MiB of `{},` takes gigabytes. */
const VALUES_PER_RULE = 25;

/** Reads one JSON value or several in a row, as a shell loop or `jq -c` writes them. */
export function readJsonValues(text: string, limits: ImportLimits): unknown[] {
  return splitValues(text, limits).map(([start, end]) => {
    try {
      return JSON.parse(text.slice(start, end));
    } catch (error) {
      const { message } = error as Error;
      const offset = /at position (\d+)/.exec(message)?.[1];
      const cause = message.replace(/ in JSON at position.*/s, '').slice(0, 200);
      throw invalid(text, offset === undefined ? undefined : start + Number(offset), cause);
    }
  });
}

/** Finds the outermost values, and checks the limits before anything is built. */
function splitValues(text: string, limits: ImportLimits): [start: number, end: number][] {
  const mostValues = limits.importRules * VALUES_PER_RULE;
  const spans: [number, number][] = [];
  let [depth, start, weight] = [0, 0, 0];
  const isWhole = scanJson(text, (character, at) => {
    if (character === '{' || character === '[') {
      if (depth++ === 0) start = at;
      if (depth > limits.jsonDepth) throw overLimit(limits.jsonDepth, 'levels of nesting');
      // An empty object takes several times the memory of a number.
      weight += 4;
    } else if (depth === 0) {
      if (character.trim() !== '')
        throw invalid(text, at, 'there is a comment or other text outside the brackets');
    } else if (character === '}' || character === ']') {
      if (--depth === 0) spans.push([start, at + 1]);
    } else if (character === ',') {
      weight++;
    }
    if (weight > mostValues || spans.length > limits.importRules) {
      throw overLimit(limits.importRules, 'rules in one import, and this file holds far more data');
    }
  });
  // A broken token is for the parser to explain, unless the file just ends in the middle of it.
  if (!isWhole && /[\]}]$/.test(text.trimEnd())) return [...spans, [start, text.length]];
  if (depth > 0) throw invalid(text, text.length, 'it ends too soon, as if it was cut short');
  return spans;
}

function invalid(text: string, offset: number | undefined, cause: string): ImportError {
  const where = offset === undefined ? '' : ` at line ${countOf('\n', text.slice(0, offset)) + 1}`;
  return new ImportError(`This is not valid JSON${where}: ${cause}.`);
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
