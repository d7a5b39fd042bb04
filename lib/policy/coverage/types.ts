import type { PortRange } from '../port-set';
import type { Family } from '../prefix';
import type { PortProtocol } from '../protocol';
import type { Direction } from '../rule';

/** One page of what a filter admits in one direction. Plain JSON, of a bounded size. */
export interface Coverage {
  readonly direction: Direction;
  /** Port security is off: one row admits everything, with no rule behind it. */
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
  /** Both only when all that the row shows, own or inherited, holds for both. */
  readonly families: readonly Family[];
  readonly exposure: Exposure;
  /** The source has no address in these families, so the row admits nothing yet. */
  readonly empty: boolean;
  /** An operator's rule denies some of what is drawn, to some of the source's addresses. */
  readonly isPartlyDenied: boolean;
}

export interface CoverageRow extends RowHeading, Admitted {
  /** From the sources that hold every address of this one. */
  readonly inherited: Admitted;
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
