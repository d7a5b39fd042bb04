import type { Filter } from '@/lib/policy/filter';

/** The worker's table must have each of these. */
export type AnalysisName =
  | 'findingList'
  | 'findingsPage'
  | 'firstFindings'
  | 'groupAcls'
  | 'groupProposal'
  | 'groupRules'
  | 'interfaceMaps'
  | 'overview'
  | 'previewImpact'
  | 'previewMaps'
  | 'reachability'
  | 'whoCanReach';

/** A pure computation that may take seconds. Its input and result are plain data, to cross threads. */
export interface Analysis<Input, Result> {
  readonly name: AnalysisName;
  run(input: Input): Result | Promise<Result>;
}

// Next loads its own copies of our modules, so a class would not be known by `instanceof`.
const DEFERRED = Symbol.for('portcullis.deferred');

/**
 * What a read gives in place of its result, to have it computed once the read has let go of the database.
 * It holds other projects' addresses. Return it from the read as it is, never inside another value.
 */
export interface Deferred<Result> {
  readonly [DEFERRED]: true;
  readonly name: AnalysisName;
  readonly input: unknown;
  /** It is worth a thread. */
  readonly isLarge: boolean;
  runHere(): Result | Promise<Result>;
  toJSON(): never;
}

export type Analyse = <Result>(projectId: string, deferred: Deferred<Result>) => Promise<Result>;

/** Below this, an analysis takes a few milliseconds. */
const SMALL_SIZE = 2000;

/** `size` counts what the analysis has to go through: see `sizeOf`. */
export function defer<Input, Result>(
  { name, run }: Analysis<Input, Result>,
  input: Input,
  size: number,
): Deferred<Result> {
  return {
    [DEFERRED]: true,
    name,
    input,
    isLarge: size > SMALL_SIZE,
    runHere: () => run(input),
    toJSON() {
      throw new TypeError(`The input of the analysis ${name} must not leave the server.`);
    },
  };
}

export function isDeferred<Result>(value: Result | Deferred<Result>): value is Deferred<Result> {
  return typeof value === 'object' && value !== null && DEFERRED in value;
}

/** A rule counts for each of its ranges, and an address as one rule. */
export function sizeOf({ rules, addresses }: Pick<Filter, 'rules' | 'addresses'>): number {
  const ranges = rules.reduce(
    (sum, { selector }) => sum + (selector.kind === 'ports' ? selector.ports.length : 1),
    0,
  );
  return ranges + [...addresses.values()].reduce((sum, { length }) => sum + length, 0);
}
