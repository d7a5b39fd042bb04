import type { ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';

import { allowedByText, type Captions, exceptText } from '@/lib/policy/coverage/captions';
import type { PortRange } from '@/lib/policy/port-set';

import { type Axis, stretchedAxis } from './axis';
import { AxisHeader } from './axis-header';
import { labelAxis } from './axis-labels';
import { spokenMark } from './causes';
import { legendFor } from './legend';
import { colorName, type Look, SIGNS } from './paint';
import { type Line, type Mark, marksOf, type PictureRow, rangesOf } from './picture';
import { familiesText } from './wording';

export interface Drawing {
  title: string;
  /** What the picture leaves out, if anything. */
  note: string;
  rows: readonly PictureRow[];
  view: PortRange;
  captions: Captions;
}

/** The light theme's, written out because a file has no stylesheet. */
const COLORS = {
  ink: '#17181c',
  faint: '#656873',
  line: '#cfd0d6',
  'exposure-public': '#b0420a',
  'exposure-private': '#1862b5',
  'exposure-group': '#7040c8',
  opens: '#0d7048',
  closes: '#b91f2e',
};
const MARGIN = 24;
const PLOT_LEFT = 330;
const PLOT_WIDTH = 846;
const WIDTH = PLOT_LEFT + PLOT_WIDTH + MARGIN;
const LINE_HEIGHT = 24;
const CHIPS_PER_LINE = 3;
const LEGEND_LINE = 4;
const NAME_LENGTH = 34;
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A file that stands alone: it refers to no font, style or script. */
export function coverageSvg(drawing: Drawing): string {
  return renderToStaticMarkup(<Sheet {...drawing} />).replace(NOT_XML, '\ufffd');
}

function Sheet({ title, note, rows, view, captions }: Drawing): ReactNode {
  const ranges = rangesOf(rows);
  const axis = stretchedAxis(ranges, view, PLOT_WIDTH);
  const header = labelAxis(axis, ranges);
  const tops = [56 + header.height];
  for (const row of rows) tops.push((tops.at(-1) ?? 0) + heightOf(row));
  const bottom = tops.at(-1) ?? 0;
  const legend = legendFor(marksOf(rows));
  const height = bottom + (legend.length > LEGEND_LINE ? 68 : 44);

  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${WIDTH} ${height}`}
      width={WIDTH}
      height={height}
      role="img"
      fontFamily="ui-monospace, Menlo, Consolas, monospace"
      fontSize={12}
      fill={COLORS.ink}
    >
      <title>{title}</title>
      <Patterns />
      <rect width={WIDTH} height={height} fill="#fff" />
      <text x={MARGIN} y={34} fontSize={14} fontWeight="bold">
        {title}
      </text>
      <g transform={`translate(${PLOT_LEFT} 56)`}>
        <AxisHeader {...header} colors={COLORS} />
        {header.labels.map(({ ports, anchor }) => (
          <path key={ports} d={`M${anchor} ${header.height}V${bottom - 56}`} stroke="#ededf0" />
        ))}
      </g>
      {rows.map((row, index) => (
        <g key={row.row.key} transform={`translate(0 ${tops[index]})`}>
          <Row {...row} axis={axis} captions={captions} />
        </g>
      ))}
      <path d={`M${MARGIN} ${bottom}H${WIDTH - MARGIN}`} stroke={COLORS.line} />
      {legend.map((look, index) => (
        <g key={look.label} transform={`translate(${legendPlace(index, bottom)})`}>
          <Shape look={look} x={0} width={16} text={look.label} />
        </g>
      ))}
      <text x={WIDTH - MARGIN} y={bottom + 26} textAnchor="end" fill={COLORS.faint}>
        {note}
      </text>
    </svg>
  );
}

function legendPlace(index: number, top: number): string {
  return index < LEGEND_LINE
    ? `${MARGIN + index * 100} ${top + 14}`
    : `${MARGIN + (index - LEGEND_LINE) * 220} ${top + 38}`;
}

function linesOf({ lines }: Pick<PictureRow, 'lines'>): PictureRow['lines'] {
  return lines.flatMap(({ protocol, marks }): Line[] => {
    if (protocol !== 'other') return [{ protocol, marks }];
    return Array.from({ length: Math.ceil(marks.length / CHIPS_PER_LINE) }, (_, line) => ({
      protocol,
      marks: marks.slice(line * CHIPS_PER_LINE, (line + 1) * CHIPS_PER_LINE),
    }));
  });
}

function heightOf(row: PictureRow): number {
  return Math.max(linesOf(row).length, 1.5) * LINE_HEIGHT + 16 + (hasNote(row) ? 16 : 0);
}

function hasNote({ row }: PictureRow): boolean {
  return row.policyId !== undefined || row.except.length > 0;
}

function Row(props: PictureRow & { axis: Axis; captions: Captions }): ReactNode {
  const { row, name, axis, captions } = props;
  const place = ({ ports, text }: Mark, index: number) => {
    if (!ports) return { x: (index * PLOT_WIDTH) / CHIPS_PER_LINE, width: 16, text };
    const x = axis.at(ports.min) * PLOT_WIDTH;
    return { x, width: Math.max(axis.at(ports.max + 1) * PLOT_WIDTH - x, 1) };
  };
  const layer = ({ kind }: Mark): number =>
    ['inherited', 'own', 'overridden', 'limited', 'closes', 'opens'].indexOf(kind);
  return (
    <>
      <path d={`M${MARGIN} 0H${WIDTH - MARGIN}`} stroke={COLORS.line} />
      <text x={MARGIN} y={24}>
        {name.length > NAME_LENGTH && row.source.kind !== 'prefix'
          ? `${name.slice(0, NAME_LENGTH)}…`
          : name}
      </text>
      <text x={MARGIN} y={40} fontSize={11} fill={COLORS.faint}>
        {familiesText(row)}
      </text>
      {hasNote(props) && (
        <text x={MARGIN} y={heightOf(props) - 10} fontSize={11} fill={COLORS.faint}>
          {[allowedByText(row, captions), exceptText(row, captions)].filter(Boolean).join(', ')}
        </text>
      )}
      {linesOf(props).map(({ protocol, marks }, line) => (
        <g key={line} transform={`translate(${PLOT_LEFT} ${12 + line * LINE_HEIGHT})`}>
          <text x={-10} y={12} textAnchor="end" fontSize={11} fill={COLORS.faint}>
            {protocol !== 'other' && protocol}
          </text>
          {marks
            .toSorted((a, b) => layer(a) - layer(b))
            .map((mark, index) => (
              <g key={mark.key} opacity={row.empty ? 0.3 : undefined}>
                <title>{spokenMark(mark, captions)}</title>
                <Shape look={mark} {...place(mark, index)} />
              </g>
            ))}
        </g>
      ))}
    </>
  );
}

interface ShapeProps {
  look: Look;
  x: number;
  width: number;
  text?: string;
}

function Shape({ look, x, width, text }: ShapeProps): ReactNode {
  const color = COLORS[colorName(look)];
  const isPatterned = look.kind === 'own' && look.exposure !== 'public';
  const sign = SIGNS[look.kind];
  const [isStruck, isUnder] = [look.kind === 'overridden', look.kind === 'limited'];
  return (
    <>
      {(sign || isStruck) && <rect x={x} width={width} height={16} rx={3} fill="#fff" />}
      {isStruck && <path d={`M${x} 8h${width}`} stroke={color} strokeWidth={2} />}
      <rect
        x={x}
        y={isUnder ? 17 : undefined}
        width={width}
        height={isUnder ? 2 : 16}
        rx={3}
        fill={isPatterned ? `url(#${look.exposure})` : color}
        fillOpacity={look.isSummary ? 0.3 : look.kind === 'own' ? 1 : 0.1}
        stroke={color}
        strokeDasharray={look.kind === 'inherited' || look.kind === 'closes' ? '2 2' : undefined}
      />
      {sign && (
        <text x={x + width / 2} y={12} textAnchor="middle" fill={color}>
          {sign}
        </text>
      )}
      {text && (
        <text x={x + width + 6} y={12} fontSize={11}>
          {text}
        </text>
      )}
    </>
  );
}

function Patterns(): ReactNode {
  const tile = { width: 4, height: 4, patternUnits: 'userSpaceOnUse' };
  return (
    <defs>
      <pattern id="private" {...tile} patternTransform="rotate(45)">
        <rect width={2} height={4} fill={COLORS['exposure-private']} />
      </pattern>
      <pattern id="group" {...tile}>
        <circle cx={2} cy={2} r={1.3} fill={COLORS['exposure-group']} />
      </pattern>
    </defs>
  );
}
