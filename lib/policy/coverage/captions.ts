import type { Names, Sentence } from '../describe-rule';
import type { Filter } from '../filter';
import { type HolderKind, holderText } from '../operator/holder';
import { QUARANTINE } from '../operator/policy';
import type { Rule } from '../rule';
import type { Coverage, RowHeading, Source } from './types';

export interface RuleCaption {
  readonly sentence: Sentence;
  readonly description: string;
  readonly groupId: string;
  readonly groupName: string;
  /** What `groupId` stands for, unless it is a security group. For a quarantine, it is the interface's. */
  readonly holder?: HolderKind;
  /** An operator rule's remote, in words. */
  readonly remote?: string;
  /** Replies pass only if a rule in the other direction admits them. */
  readonly stateless: boolean;
  /** Where it is shown, for a rule that is in no security group. */
  readonly href?: string;
}

export interface SourceCaption {
  /** Null when the reader may not see the group. */
  readonly name: string | null;
}

/** The words for the ids in a `Coverage`, as one reader may see them. */
export interface Captions {
  readonly rules: Readonly<Record<string, RuleCaption>>;
  readonly sources: Readonly<Record<string, SourceCaption>>;
}

export interface CaptionedCoverage {
  readonly coverage: Coverage;
  readonly captions: Captions;
}

/** All that one reader's map is made from. It holds other projects' addresses: keep it on the server. */
export interface MapInput {
  readonly filter: Filter;
  readonly concealed: ReadonlySet<string>;
  readonly names: Names;
  captionOf(rule: Rule): RuleCaption;
}

/** Only for the rules and sources that are drawn. */
export function captioned(
  coverage: Coverage,
  { filter, names, captionOf }: Omit<MapInput, 'concealed'>,
): CaptionedCoverage {
  const marks = coverage.rows
    .flatMap((row) => [row, row.inherited, row.overridden])
    .flatMap(({ lanes, chips }) => [...lanes.flatMap(({ spans }) => spans), ...chips]);
  const shown = new Set(
    marks.flatMap(({ parts }) =>
      parts.flatMap(({ ruleId, limits }) => [ruleId, limits?.within, ...(limits?.except ?? [])]),
    ),
  );
  const rules = [...(filter.operatorRules ?? []), ...filter.rules].filter(({ id }) =>
    shown.has(id),
  );
  const sourceIds = coverage.rows
    .flatMap(({ source, except }) => [source, ...except])
    .flatMap((source) => ('id' in source ? [source.id] : []));
  return {
    coverage,
    captions: {
      rules: Object.fromEntries(rules.map((rule) => [rule.id, captionOf(rule)])),
      sources: Object.fromEntries(
        [...sourceIds, ...coverage.rows.flatMap(({ policyId }) => policyId ?? [])].map((id) => [
          id,
          { name: names.get(id) ?? null },
        ]),
      ),
    },
  };
}

/** `except address group hostile`, if operator rules take something out of the whole row. */
export function exceptText(
  { except, moreExcept }: RowHeading,
  captions: Captions,
): string | undefined {
  if (except.length === 0) return undefined;
  const named = except.map((source) => sourceText(source, captions)).join(', ');
  return `except ${named}${moreExcept > 0 ? ` and ${moreExcept} more` : ''}`;
}

/** `allowed by operator policy baseline`, for a row that no security group is behind. */
export function allowedByText({ policyId }: RowHeading, { sources }: Captions): string | undefined {
  if (policyId === undefined) return undefined;
  if (policyId !== QUARANTINE && !sources[policyId]?.name) return 'allowed by an operator';
  const holder = policyId === QUARANTINE ? 'quarantine' : 'operator_policy';
  return `allowed by ${holderText(holder, sources[policyId]?.name ?? '')}`;
}

export function sourceText(source: Source, captions: Pick<Captions, 'sources'>): string {
  if (source.kind === 'anywhere') return 'Anywhere';
  if (source.kind === 'prefix') return source.prefix;
  const noun = source.kind === 'group' ? 'group' : 'address group';
  const name = captions.sources[source.id]?.name ?? null;
  return name === null ? `another project's ${noun}` : `${noun} ${name}`;
}
