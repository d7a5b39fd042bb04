import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { inheritedBy } from '@/lib/policy/coverage/coverage';
import { chipKey, LANE_ORDER } from '@/lib/policy/coverage/lanes';
import type {
  Admitted,
  Chip,
  CoverageRow,
  Exposure,
  LaneProtocol,
  MapChange,
  Origin,
  Span,
  SpanPart,
} from '@/lib/policy/coverage/types';
import { compareRanges, type PortRange, portSet, subtract } from '@/lib/policy/port-set';

import { clip } from './axis';
import { chipText, portsText, serviceName, sourceText } from './wording';

export interface Cause {
  readonly ruleId: string;
  /** The rule names a wider source than the row's. */
  readonly isInherited: boolean;
}

/** A span or a chip, ready to draw. */
export interface Mark {
  readonly key: string;
  readonly kind: 'own' | 'inherited' | MapChange['effect'];
  readonly exposure: Exposure;
  /** `TCP 22 ssh`, `ICMP echo-request`. */
  readonly text: string;
  /** Absent on a chip. */
  readonly ports?: PortRange;
  readonly service?: string;
  readonly causes: readonly Cause[];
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

interface Scene {
  readonly changes: readonly MapChange[];
  readonly rowOfRule: ReadonlyMap<string, CoverageRow>;
}

const ROWS_PER_PAGE = 25;
const MARKS_PER_PAGE = 1500;
const WIDEST_FIRST: readonly Exposure[] = ['public', 'private', 'group'];

/** Lays out the first rows, as many as `pages` allow. The screen and the exports all draw this. */
export function pictureOf(
  { coverage, captions }: CaptionedCoverage,
  changes: readonly MapChange[] = [],
  pages = 1,
): PictureRow[] {
  const inherited = inheritedBy(coverage);
  const rowOfRule = new Map(
    coverage.rows.flatMap((row) => originsOf(row).map(({ ruleId }) => [ruleId, row] as const)),
  );
  const scene = { changes, rowOfRule };

  const rows: PictureRow[] = [];
  let marks = 0;
  for (const row of coverage.rows) {
    if (rows.length >= pages * ROWS_PER_PAGE || marks >= pages * MARKS_PER_PAGE) break;
    const lines = linesOf(row, inherited(row), scene);
    marks += lines.reduce((count, line) => count + line.marks.length, 0);
    rows.push({ row, name: sourceText(row.source, captions), lines });
  }
  return rows;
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

function originsOf({ lanes, chips }: Admitted): Origin[] {
  const spans = lanes.flatMap((lane) => lane.spans);
  return [...spans, ...chips].flatMap((mark): readonly Origin[] => mark.parts);
}

function linesOf(row: CoverageRow, inherited: Admitted, scene: Scene): Line[] {
  const lanes = LANE_ORDER.map((protocol) => ({
    protocol,
    marks: spanMarks(row, protocol, spansOf(inherited, protocol), scene),
  }));
  const chips = { protocol: 'other', marks: chipMarks(row, inherited.chips, scene) } as const;
  return [...lanes, chips].filter((line) => line.marks.length > 0);
}

function spansOf({ lanes }: Admitted, protocol: LaneProtocol): readonly Span[] {
  return lanes.find((lane) => lane.protocol === protocol)?.spans ?? [];
}

function spanMarks(
  row: CoverageRow,
  protocol: LaneProtocol,
  inherited: readonly Span[],
  scene: Scene,
): Mark[] {
  const mark = (kind: Mark['kind'], { min, max }: PortRange, parts: readonly SpanPart[]) => ({
    key: `${row.key} ${protocol} ${kind} ${min}`,
    kind,
    text: portsText(protocol, { min, max }),
    ports: { min, max },
    service: serviceName(protocol, { min, max }),
    ...explain(row, kind, parts, scene),
  });
  const partsWithin = (spans: readonly Span[], range: PortRange): SpanPart[] =>
    spans
      .filter((span) => clip(span, range))
      .flatMap((span) => span.parts.filter((part) => clip(part, range)));

  const own = spansOf(row, protocol);
  const showsThrough = (span: Span): boolean =>
    !own.some(({ min, max }) => min <= span.min && span.max <= max);
  const changes = scene.changes.flatMap((change) =>
    change.rowKey === row.key && 'protocol' in change && change.protocol === protocol ? change : [],
  );
  return [
    ...inherited.filter(showsThrough).map((span) => mark('inherited', span, span.parts)),
    ...own.flatMap((span) =>
      (changes.length === 0 ? [span] : subtract(portSet([span]), portSet(changes))).map((range) =>
        mark('own', range, partsWithin([span, ...inherited], range)),
      ),
    ),
    ...changes.map((change) => mark(change.effect, change, partsWithin(own, change))),
  ].sort((a, b) => compareRanges(a.ports, b.ports));
}

function chipMarks(row: CoverageRow, inherited: readonly Chip[], scene: Scene): Mark[] {
  const mark = (kind: Mark['kind'], chip: Chip, parts: readonly Origin[]): Mark => ({
    key: `${row.key} ${chipKey(chip)}`,
    kind,
    text: chipText(chip),
    ...explain(row, kind, parts, scene),
  });
  const remaining = new Map(inherited.map((chip) => [chipKey(chip), chip]));
  const own = row.chips.map((chip) => {
    const wider = remaining.get(chipKey(chip));
    remaining.delete(chipKey(chip));
    const change = scene.changes.find(
      (each) => each.rowKey === row.key && 'chip' in each && each.chip === chipKey(chip),
    );
    return mark(change?.effect ?? 'own', chip, [...chip.parts, ...(wider?.parts ?? [])]);
  });
  return [...own, ...[...remaining.values()].map((chip) => mark('inherited', chip, chip.parts))];
}

/** An inherited mark takes the colour of the widest source that it comes from. */
function explain(
  row: CoverageRow,
  kind: Mark['kind'],
  parts: readonly Origin[],
  { rowOfRule }: Scene,
): Pick<Mark, 'exposure' | 'causes'> {
  const from = (part: Origin): CoverageRow => rowOfRule.get(part.ruleId) ?? row;
  const widest = WIDEST_FIRST.find((level) => parts.some((part) => from(part).exposure === level));
  return {
    exposure: (kind === 'inherited' && widest) || row.exposure,
    causes: [...new Map(parts.map((part) => [part.ruleId, from(part)]))].map(([ruleId, owner]) => ({
      ruleId,
      isInherited: owner !== row,
    })),
  };
}
