import { type CaptionedCoverage, sourceText } from '@/lib/policy/coverage/captions';
import { butText } from '@/lib/policy/coverage/entries';
import { chipKey, LANE_ORDER } from '@/lib/policy/coverage/lanes';
import type {
  Admitted,
  Chip,
  CoverageRow,
  Exposure,
  LaneProtocol,
  Limits,
  MapChange,
  Origin,
  Span,
  SpanPart,
  Stretch,
} from '@/lib/policy/coverage/types';
import { groupBy } from '@/lib/policy/group-by';
import {
  compareRanges,
  type PortRange,
  portSet,
  type PortSet,
  subtract,
} from '@/lib/policy/port-set';
import { clip } from './axis';
import { chipText, portsText, serviceName } from './wording';

export interface Cause {
  readonly ruleId: string;
  /** The rule names a wider source than the row's. */
  readonly isInherited: boolean;
  readonly limits?: Limits;
}

/** A span or a chip, ready to draw. */
export interface Mark {
  readonly key: string;
  /** Operator rules take what is `overridden` from the whole source, and what is `limited` from a part of it. */
  readonly kind: 'own' | 'inherited' | 'overridden' | 'limited' | MapChange['effect'];
  readonly exposure: Exposure;
  /** `TCP 22 ssh`, `ICMP echo-request`. */
  readonly text: string;
  /** Absent on a chip. */
  readonly ports?: PortRange;
  readonly service?: string;
  /** It stands for several ranges, with closed ports between them. */
  readonly isSummary?: boolean;
  readonly causes: readonly Cause[];
  /** How many more rules are behind it. */
  readonly moreCauses: number;
  /** Set if its rules have lately admitted traffic here: the ports, or none on a chip. */
  readonly usedPorts?: PortSet;
}

export interface Line {
  readonly protocol: LaneProtocol | 'other';
  readonly marks: readonly Mark[];
}

export interface PictureRow {
  readonly row: CoverageRow;
  readonly name: string;
  readonly lines: readonly Line[];
}

const WIDEST_FIRST: readonly Exposure[] = ['public', 'private', 'group'];

/** The screen and the SVG export both draw this. */
export function pictureOf(
  { coverage, captions }: CaptionedCoverage,
  changes: readonly MapChange[] = [],
): PictureRow[] {
  return coverage.rows.map((row) => ({
    row,
    name: sourceText(row.source, captions),
    lines: linesOf(
      row,
      changes.filter(({ rowKey }) => rowKey === row.key),
    ),
  }));
}

export function marksOf(rows: readonly PictureRow[]): Mark[] {
  return rows.flatMap((row) => row.lines.flatMap((line) => line.marks));
}

export function rangesOf(rows: readonly PictureRow[]): (PortRange & { service?: string })[] {
  return marksOf(rows).flatMap(({ ports, service }) => (ports ? [{ ...ports, service }] : []));
}

/** Leaves out the spans that lie outside the view. */
export function within(rows: readonly PictureRow[], view: PortRange): PictureRow[] {
  return rows.map((row) => ({
    ...row,
    lines: row.lines.map((line) => ({
      ...line,
      marks: line.marks.filter(({ ports }) => !ports || clip(ports, view)),
    })),
  }));
}

function linesOf(row: CoverageRow, changes: readonly MapChange[]): Line[] {
  const lanes = LANE_ORDER.map((protocol) => ({
    protocol,
    marks: spanMarks(row, protocol, changes),
  }));
  const chips = { protocol: 'other', marks: chipMarks(row, changes) } as const;
  return [...lanes, chips].filter((line) => line.marks.length > 0);
}

function spansOf({ lanes }: Admitted, protocol: LaneProtocol): readonly Span[] {
  return lanes.find((lane) => lane.protocol === protocol)?.spans ?? [];
}

function spanMarks(row: CoverageRow, protocol: LaneProtocol, all: readonly MapChange[]): Mark[] {
  const [own, inherited] = [spansOf(row, protocol), spansOf(row.inherited, protocol)];
  const mark = (
    kind: Mark['kind'],
    stretch: Stretch,
    ownSpans: readonly Span[],
    widerSpans: readonly Span[],
  ) => {
    const { min, max, openPorts } = stretch;
    const meeting = (spans: readonly Span[]): Span[] => spans.filter((span) => clip(span, stretch));
    const partsIn = (spans: readonly Span[]): SpanPart[] =>
      meeting(spans).flatMap(({ parts }) => parts.filter((part) => clip(part, stretch)));
    return {
      key: `${row.key} ${protocol} ${kind} ${min}`,
      kind,
      text:
        portsText(protocol, stretch) +
        butText(partsIn(kind === 'inherited' ? widerSpans : ownSpans)),
      ports: { min, max },
      service: serviceName(protocol, stretch),
      isSummary: openPorts !== undefined,
      moreCauses: Math.max(
        0,
        ...meeting(kind === 'inherited' ? widerSpans : ownSpans).map(({ moreRules }) => moreRules),
      ),
      ...explain(row, kind, partsIn(ownSpans), partsIn(widerSpans)),
    };
  };
  const isExact = ({ openPorts }: Stretch): boolean => openPorts === undefined;
  const showsThrough = (span: Span): boolean =>
    !own.some((other) => isExact(other) && other.min <= span.min && span.max <= other.max);
  const changes = all.flatMap((change) =>
    'protocol' in change && change.protocol === protocol ? change : [],
  );
  const changed = portSet(changes.filter(isExact));
  const unchanged = (span: Span): readonly Stretch[] =>
    isExact(span) && changed.length > 0 ? subtract(portSet([span]), changed) : [span];
  const limited = (span: Span, hidden: PortSet): [Stretch, Span][] => {
    const parts = span.parts.filter(({ limits }) => limits?.isNarrower);
    const shown = subtract(portSet(parts), hidden);
    const stretches = isExact(span) || shown.length === 0 ? shown : [span];
    return stretches.map((range) => [range, { ...span, parts, moreRules: 0 }]);
  };
  return [
    ...inherited.filter(showsThrough).map((span) => mark('inherited', span, [], [span])),
    ...own.flatMap((span) => unchanged(span).map((range) => mark('own', range, [span], inherited))),
    ...changes.map((change) => mark(change.effect, change, own, [])),
    ...spansOf(row.overridden, protocol).map((span) => mark('overridden', span, [span], [])),
    ...own.flatMap((span) =>
      limited(span, portSet([])).map(([range, its]) => mark('limited', range, [its], [])),
    ),
    ...inherited.flatMap((span) =>
      limited(span, portSet(own)).map(([range, its]) => mark('limited', range, [], [its])),
    ),
  ].sort((a, b) => compareRanges(a.ports, b.ports));
}

function chipMarks(row: CoverageRow, changes: readonly MapChange[]): Mark[] {
  const mark = (
    kind: Mark['kind'],
    chip: Chip,
    own: readonly Origin[],
    wider: readonly Origin[],
  ): Mark => ({
    key: `${row.key} ${chipKey(chip)}${kind === 'overridden' ? ` ${kind}` : ''}`,
    kind,
    text: chipText(chip) + butText(chip.parts),
    moreCauses: chip.moreRules,
    ...explain(row, kind, own, wider),
  });
  const remaining = new Map(row.inherited.chips.map((chip) => [chipKey(chip), chip]));
  const own = row.chips.map((chip) => {
    const wider = remaining.get(chipKey(chip));
    remaining.delete(chipKey(chip));
    const change = changes.find((each) => 'chip' in each && each.chip === chipKey(chip));
    const kind = chip.parts.some(({ limits }) => limits?.isNarrower) ? 'limited' : 'own';
    return mark(change?.effect ?? kind, chip, chip.parts, wider?.parts ?? []);
  });
  const rest = (kind: Mark['kind'], count: number): Mark[] =>
    count > 0
      ? [
          {
            key: `${row.key} ${kind} rest`,
            kind,
            exposure: row.exposure,
            text: `and ${count} more`,
            isSummary: true,
            causes: [],
            moreCauses: count,
          },
        ]
      : [];
  return [
    ...own,
    ...rest('own', row.moreChips),
    ...[...remaining.values()].map((chip) => mark('inherited', chip, [], chip.parts)),
    ...rest('inherited', row.inherited.moreChips),
    ...row.overridden.chips.map((chip) => mark('overridden', chip, chip.parts, [])),
    ...rest('overridden', row.overridden.moreChips),
  ];
}

/** An inherited mark takes the colour of the widest source that it comes from. */
function explain(
  row: CoverageRow,
  kind: Mark['kind'],
  own: readonly Origin[],
  wider: readonly Origin[],
): Pick<Mark, 'exposure' | 'causes'> {
  const widest = WIDEST_FIRST.find((level) => wider.some(({ exposure }) => exposure === level));
  const causes = (parts: readonly Origin[], isInherited: boolean): Cause[] =>
    [...groupBy(parts, ({ ruleId }) => ruleId)].map(([ruleId, same]) => {
      // What holds for only some of an open mark is told by the `limited` marks under it.
      const limited = same.flatMap(({ limits }) => limits ?? []);
      const isOpen = kind !== 'overridden' && kind !== 'limited';
      const limits =
        isOpen && !isInherited && limited.some(({ isNarrower }) => isNarrower) && same.length > 1
          ? undefined
          : joinLimits(limited);
      return { ruleId, isInherited, ...(limits && { limits }) };
    });
  return {
    exposure: (kind === 'inherited' && widest) || row.exposure,
    causes: [...causes(own, false), ...causes(wider, true)],
  };
}

function joinLimits([first, ...others]: readonly Limits[]): Limits | undefined {
  return (
    first && { ...first, except: [...new Set([first, ...others].flatMap(({ except }) => except))] }
  );
}
