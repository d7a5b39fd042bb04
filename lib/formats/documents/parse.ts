import {
  Composer,
  type CST,
  type Document,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type YAMLError,
} from 'yaml';

import { quoted } from '@/lib/policy/parsed';

import type { DocumentLimits } from './limits';
import { syntaxError } from './problems';

export interface ParsedDocument {
  tree: Document.Parsed;
  value: unknown;
  lineAt(offset: number): number;
}

type Refuse = (offset: number, message: string) => never;

const OPTIONS = {
  // Whatever a %YAML directive says: version 1.1 reads 52:54:00:12:34:56 as a number in base 60.
  schema: 'core',
  resolveKnownTags: false,
  merge: true,
  stringKeys: true,
  // The library's own check takes quadratic time.
  uniqueKeys: false,
} as const;

const COLLECTIONS = new Set(['block-map', 'block-seq', 'flow-collection']);
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** JSON is read as the subset of YAML that it is, which gives it line numbers too. */
export function parseYaml(file: string, text: string, limits: DocumentLimits): ParsedDocument[] {
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const refuse: Refuse = (offset, message) => {
    throw syntaxError(file, lineAt(offset), message);
  };

  const trees = new Composer(OPTIONS).compose(tokenize(text, lines, limits, refuse));
  return Array.from(trees, (tree) => {
    const [fault] = [...tree.errors, ...tree.warnings];
    if (fault) refuse(fault.pos[0], explain(fault, text));
    checkTree(tree, limits, refuse);
    keepOddNumbersAsText(tree);
    try {
      return { tree, lineAt, value: tree.toJS({ maxAliasCount: limits.aliases + 1 }) };
    } catch (error) {
      const { message } = error as Error;
      const isBomb = message.startsWith('Excessive alias count');
      return refuse(tree.range[0], isBomb ? tooManyAliases(limits) : message);
    }
  });
}

/** Stops at the limit on nesting, before anything recurses into the tree. */
function* tokenize(
  text: string,
  lines: LineCounter,
  { nesting }: DocumentLimits,
  refuse: Refuse,
): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length <= nesting) continue;
    if (parser.stack.filter(({ type }) => COLLECTIONS.has(type)).length > nesting) {
      refuse(parser.offset - 1, `the limit is ${nesting} levels of nesting`);
    }
  }
  yield* parser.end();
}

function checkTree(tree: Document.Parsed, limits: DocumentLimits, refuse: Refuse): void {
  let aliases = 0;
  visit(tree, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        const name = key.source ?? '';
        if (seen.has(name)) refuse(key.range?.[0] ?? 0, `the key ${quoted(name)} is given twice`);
        seen.add(name);
      }
    },
    Alias(_, alias, ancestors) {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > limits.aliases) refuse(offset, tooManyAliases(limits));
      const target = alias.resolve(tree);
      if (!target) refuse(offset, `the alias ${quoted(alias.source)} has no anchor before it`);
      if (ancestors.includes(target)) refuse(offset, 'an alias may not hold itself');
    },
  });
}

/**
 * Nobody means port 80 by `0x50`, and YAML's versions disagree about `0120` and `1e3`. As text, they
 * are refused by any field that needs a number, and do no harm in one that is not read.
 */
function keepOddNumbersAsText(tree: Document.Parsed): void {
  visit(tree, {
    Scalar(_, scalar) {
      const { value, source = '' } = scalar;
      if (typeof value === 'number' && !PLAIN_NUMBER.test(source)) scalar.value = source;
    },
  });
}

function tooManyAliases({ aliases }: DocumentLimits): string {
  return `the limit is ${aliases} aliases in a document, counting those that others repeat`;
}

function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  if (code === 'TAB_AS_INDENT') return 'YAML is indented with spaces, and this line has a tab';
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  if (line.startsWith('```')) return 'remove the Markdown fence (```) around the manifest';
  if (/^\s*\/[/*]/.test(line)) return 'JSON has no comments, and in YAML they start with #';
  if (line.includes('\u00a0')) return 'this line has a no-break space; use plain spaces';
  // What follows the colon is the file's own text, which may be a guest's user data.
  const cause = code === 'UNEXPECTED_TOKEN' ? message.replace(/: [^]*/, '') : message;
  return `this is not valid YAML or JSON: ${cause.slice(0, 200)}`;
}
