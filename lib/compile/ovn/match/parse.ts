export type Relation = '==' | '!=' | '<' | '<=' | '>' | '>=';

export interface Comparison {
  kind: 'comparison';
  field: string;
  relation: Relation;
  /** As written: constants, quoted strings, `$address_sets` and `@port_groups`. */
  values: string[];
  isBraced: boolean;
}

/** Has no `!`. OVN moves each down to the comparisons, whose prerequisites it does not negate. */
export type Expression =
  | { kind: 'and' | 'or'; terms: Expression[] }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'predicate'; name: string; isNegated: boolean }
  | Comparison;

const TOKEN =
  /[ \t\n\r]*("(?:[^"\\]|\\.)*"|[$@]?[\w.:/]+(?:\[[\d.]+\])?|&&|\|\||[=!<>]=|[<>!(){},])/gy;
const NAME = /^[a-z_][\w.]*(\[[\d.]+\])?$/i;
const VALUE = /^["$@\d]|:/;

const NEGATED = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;
const MIRRORED = { '==': '==', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** Well below OVN's own limit, which also counts the parentheses that ovn-northd adds. */
const MAX_DEPTH = 64;

/** Parses the match language of ovn-sb(5). Undefined for an error, a comment or a template variable. */
export function parseMatch(text: string): Expression | undefined {
  const found = [...text.matchAll(TOKEN)];
  const length = found.reduce((sum, [whole]) => sum + whole.length, 0);
  if (!/^[ \t\n\r]*$/.test(text.slice(length))) return undefined;
  const tokens = found.map(([, token]) => token as string);
  if (tokens.some((token) => !token.startsWith('"') && token.includes('//'))) return undefined;
  try {
    return new Parser(tokens).whole();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

type Values = Pick<Comparison, 'values' | 'isBraced'>;

class Parser {
  private position = 0;

  constructor(private readonly tokens: readonly string[]) {}

  whole(): Expression {
    const expression = this.expression(0);
    if (this.position < this.tokens.length) throw new SyntaxError('text after the end');
    return expression;
  }

  /** `&&` and `||` do not mix without parentheses. */
  private expression(depth: number): Expression {
    if (depth > MAX_DEPTH) throw new SyntaxError('too deep');
    const first = this.term(depth);
    const operator = this.peek();
    if (operator !== '&&' && operator !== '||') return first;
    const terms = [first];
    while (this.accept(operator)) terms.push(this.term(depth));
    return { kind: operator === '&&' ? 'and' : 'or', terms };
  }

  private term(depth: number): Expression {
    const isNegated = this.accept('!');
    const isEnclosed = this.accept('(');
    const term = isEnclosed ? this.expression(depth + 1) : this.test();
    if (isEnclosed && !this.accept(')')) throw new SyntaxError('no closing parenthesis');
    if (!isNegated) return term;
    if (isEnclosed || term.kind === 'predicate' || term.kind === 'boolean') return negate(term);
    throw new SyntaxError('a negated comparison needs parentheses');
  }

  private test(): Expression {
    if (!NAME.test(this.peek())) return this.valuesFirst();
    const field = this.take(NAME);
    const relation = this.relation();
    if (!relation) return { kind: 'predicate', name: field, isNegated: false };
    return { kind: 'comparison', field, relation, ...this.values() };
  }

  /** `1`, `80 == tcp.dst` or `1024 <= tcp.dst <= 2047`. */
  private valuesFirst(): Expression {
    const left = this.values();
    const first = this.relation();
    if (!first) {
      const [text] = left.values;
      if (left.isBraced || (text !== '0' && text !== '1')) throw new SyntaxError('no relation');
      return { kind: 'boolean', value: text === '1' };
    }
    const field = this.take(NAME);
    const start: Comparison = { kind: 'comparison', field, relation: MIRRORED[first], ...left };
    const second = this.relation();
    if (!second) return start;
    if (!/^[<>]/.test(first) || first[0] !== second[0]) throw new SyntaxError('not a range');
    return { kind: 'and', terms: [start, { ...start, relation: second, ...this.values() }] };
  }

  private values(): Values {
    if (!this.accept('{')) return { values: [this.take(VALUE)], isBraced: false };
    const values: string[] = [];
    do {
      values.push(this.take(VALUE));
      this.accept(',');
    } while (!this.accept('}'));
    return { values, isBraced: true };
  }

  private relation(): Relation | undefined {
    return (Object.keys(NEGATED) as Relation[]).find((relation) => this.accept(relation));
  }

  private take(pattern: RegExp): string {
    const token = this.peek();
    if (!pattern.test(token)) throw new SyntaxError('unexpected token');
    this.position += 1;
    return token;
  }

  private accept(token: string): boolean {
    const isNext = this.peek() === token;
    if (isNext) this.position += 1;
    return isNext;
  }

  private peek(): string {
    return this.tokens[this.position] ?? '';
  }
}

function negate(expression: Expression): Expression {
  switch (expression.kind) {
    case 'and':
    case 'or':
      return {
        kind: expression.kind === 'and' ? 'or' : 'and',
        terms: expression.terms.map(negate),
      };
    case 'boolean':
      return { ...expression, value: !expression.value };
    case 'predicate':
      return { ...expression, isNegated: !expression.isNegated };
    case 'comparison':
      return { ...expression, relation: NEGATED[expression.relation] };
  }
}
