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
 * It holds other projects' addresses. Return it from the read as it is, or through `gather`.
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

const GATHERED = Symbol.for('portcullis.gathered');

/** Several results of one read, and so of one state. Some may be deferred. */
export interface Gathered<Result> {
  [GATHERED](compute: <Part>(deferred: Deferred<Part>) => Promise<Part>): Promise<Result>;
}

/** What a read may give. */
export type ReadResult<Result> = Result | Deferred<Result> | Gathered<Result>;

type Computed<Parts> = {
  [Name in keyof Parts]: Parts[Name] extends Deferred<infer Result> ? Result : Parts[Name];
};

export function gather<Parts extends object>(parts: Parts): Gathered<Computed<Parts>> {
  return {
    async [GATHERED](compute) {
      const computed: Record<string, unknown> = {};
      for (const [name, part] of Object.entries(parts)) {
        computed[name] = isDeferred(part) ? await compute(part) : part;
      }
      return computed as Computed<Parts>;
    },
  };
}

/** Call once the read has let go of the database. */
export async function finishRead<Result>(
  result: ReadResult<Result>,
  projectId: string,
  analyse: Analyse,
): Promise<Result> {
  const isGathered = typeof result === 'object' && result !== null && GATHERED in result;
  if (isGathered) return result[GATHERED]((deferred) => analyse(projectId, deferred));
  return isDeferred(result) ? analyse(projectId, result) : result;
}

/** A rule counts for each of its ranges, and an address as one rule. */
export function sizeOf({ rules, addresses }: Pick<Filter, 'rules' | 'addresses'>): number {
  const ranges = rules.reduce(
    (sum, { selector }) => sum + (selector.kind === 'ports' ? selector.ports.length : 1),
    0,
  );
  return ranges + [...addresses.values()].reduce((sum, { length }) => sum + length, 0);
}
