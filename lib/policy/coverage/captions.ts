import type { Sentence } from '../describe-rule';
import type { Coverage } from './types';

export interface RuleCaption {
  readonly sentence: Sentence;
  readonly description: string;
  readonly groupId: string;
  readonly groupName: string;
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
