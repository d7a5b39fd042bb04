import type { PortRange } from '../port-set';
import type { Family } from '../prefix';
import type { PortProtocol } from '../protocol';
import type { Direction } from '../rule';

/** One page of what a filter admits in one direction. Plain JSON, of a bounded size. */
export interface Coverage {
  readonly direction: Direction;
  /** Port security is off: all that no operator rule denies is admitted, with no rule behind it. */
  readonly unfiltered: boolean;
  /** Widest source first. */
  readonly rows: readonly CoverageRow[];
  /** On all pages. */
  readonly rowCount: number;
  /** From 1. */
  readonly page: number;
  /** The rows have too many spans to draw. They hold only the ports that were asked for, and may hold summaries. */
  readonly isAbridged: boolean;
}

export type Source =
  | { readonly kind: 'anywhere' }
  | { readonly kind: 'prefix'; readonly prefix: string }
  | { readonly kind: 'group' | 'address-group'; readonly id: string };

/** An address group is public as soon as one of its addresses is. */
export type Exposure = 'public' | 'private' | 'group';

export interface Admitted {
  readonly lanes: readonly Lane[];
  readonly chips: readonly Chip[];
  /** How many more chips there are than fit. */
  readonly moreChips: number;
}

export interface RowHeading {
  readonly key: string;
  readonly source: Source;
  /** The row is what this operator policy, or a quarantine, allows. */
  readonly policyId?: string;
  /** Both only when all that the row shows, own or inherited, holds for both. */
  readonly families: readonly Family[];
  readonly exposure: Exposure;
  /** The source has no address in these families, so the row admits nothing yet. */
  readonly empty: boolean;
  /** The first few sources that operator rules take out of all that the row admits. */
  readonly except: readonly Source[];
  readonly moreExcept: number;
}

export interface CoverageRow extends RowHeading, Admitted {
  /** From the sources that hold every address of this one. */
  readonly inherited: Admitted;
  /** What its rules would admit, if operator rules did not take it from the whole source. */
  readonly overridden: Admitted;
}

/** `any` is every protocol, with or without ports. */
export type LaneProtocol = 'any' | PortProtocol;

export interface Lane {
  readonly protocol: LaneProtocol;
  /** Ascending; they neither overlap nor touch. */
  readonly spans: readonly Span[];
}

/** With `openPorts` it is a summary of several ranges, and only so many of its ports count. */
export interface Stretch extends PortRange {
  readonly openPorts?: number;
}

export interface Span extends Stretch {
  readonly parts: readonly SpanPart[];
  /** How many more rules are behind it than `parts` name. */
  readonly moreRules: number;
}

export interface Origin {
  readonly ruleId: string;
  readonly family: Family;
  /** Of the rule's own source. */
  readonly exposure: Exposure;
  readonly limits?: Limits;
  /** The rule gives all traffic, or all of the chip's messages, but these: `TCP 22`. */
  readonly but?: string;
}

/** The operator rules that narrow what a rule gives, by their ids. */
export interface Limits {
  /** The first few whose addresses are taken out. */
  readonly except: readonly string[];
  readonly moreExcept: number;
  /** The pass to whose addresses it is confined. */
  readonly within?: string;
  /** The row's heading does not say all of this. */
  readonly isNarrower: boolean;
}

/** The ports that one rule gives to a span. Where they are many, from the first to the last. */
export interface SpanPart extends PortRange, Origin {}

/** A protocol without ports, or one kind of ICMP message. Null is every type, or every code. */
export interface ChipKind {
  readonly protocol: number;
  readonly type: number | null;
  readonly code: number | null;
}

export interface Chip extends ChipKind {
  readonly parts: readonly Origin[];
  readonly moreRules: number;
}

/** What a previewed change opens or closes in one row: some ports of a lane, or a chip by its key. */
export type MapChange = { readonly rowKey: string; readonly effect: 'opens' | 'closes' } & (
  ({ readonly protocol: LaneProtocol } & Stretch) | { readonly chip: string }
);

/** By rule: the ports and ICMP messages that it has lately admitted. See `Conversation` for `place`. */
export type UsedServices = Readonly<
  Record<string, readonly { readonly protocol: number; readonly place: number }[]>
>;
