import type { PortRange } from '../port-set';
import type { Family } from '../prefix';
import type { PortProtocol } from '../protocol';
import type { Direction } from '../rule';

/** All that a filter admits in one direction. Plain JSON, and linear in the size of the rules. */
export interface Coverage {
  readonly direction: Direction;
  /** Port security is off: one row admits everything, with no rule behind it. */
  readonly unfiltered: boolean;
  /** Widest source first. */
  readonly rows: readonly CoverageRow[];
  /** The rules that admit no packet at present. */
  readonly idle: readonly IdleRule[];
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
}

export interface CoverageRow extends Admitted {
  readonly key: string;
  readonly source: Source;
  /** Both only when all that the row shows, own or inherited, holds for both. */
  readonly families: readonly Family[];
  readonly exposure: Exposure;
  /** The source has no address in these families, so the row admits nothing yet. */
  readonly empty: boolean;
  /** Keys of the rows whose sources hold every address of this one. See `inheritedBy`. */
  readonly inheritsFrom: readonly string[];
}

/** `any` is every protocol, with or without ports. */
export type LaneProtocol = 'any' | PortProtocol;

export interface Lane {
  readonly protocol: LaneProtocol;
  /** Ascending; they neither overlap nor touch. */
  readonly spans: readonly Span[];
}

export interface Span extends PortRange {
  /** Together they cover exactly the span. */
  readonly parts: readonly SpanPart[];
}

export interface Origin {
  readonly ruleId: string;
  readonly family: Family;
}

/** The ports that one rule gives to a span. */
export interface SpanPart extends PortRange, Origin {}

/** A protocol without ports, or one kind of ICMP message. Null is every type, or every code. */
export interface Chip {
  readonly protocol: number;
  readonly type: number | null;
  readonly code: number | null;
  readonly parts: readonly Origin[];
}

export interface IdleRule {
  readonly ruleId: string;
  readonly reason: 'empty-port-group' | 'empty-source';
}

/** What a previewed change opens or closes in one row: some ports of a lane, or a chip by its key. */
export type MapChange = { readonly rowKey: string; readonly effect: 'opens' | 'closes' } & (
  ({ readonly protocol: LaneProtocol } & PortRange) | { readonly chip: string }
);
