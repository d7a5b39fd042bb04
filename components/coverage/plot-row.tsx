import { clsx } from 'clsx';
import { Globe, MapPin, Network, Shield } from 'lucide-react';
import { type ComponentProps, memo, type ReactNode } from 'react';
import { allowedByText, type Captions, exceptText } from '@/lib/policy/coverage/captions';
import type { Direction } from '@/lib/policy/rule';
import { type Axis, clip, isEveryPort } from './axis';
import { spokenMark } from './causes';
import { Swatch, UsedDot } from './legend';
import { colorName, paint, SIGNS } from './paint';
import type { Mark, PictureRow } from './picture';
import { familiesText } from './wording';

const ICONS = { anywhere: Globe, prefix: Network, group: Shield, 'address-group': MapPin };
const LAYERS = {
  inherited: 'z-1',
  own: 'z-2',
  overridden: 'z-3',
  limited: 'z-3',
  opens: 'z-3',
  closes: 'z-3',
};

interface PlotRowProps extends PictureRow {
  direction: Direction;
  captions: Captions;
  axis: Axis;
  /** The key of the map's one mark that Tab stops at, if it is in this row. */
  tabStop: string | undefined;
}

function Row({ row, name, lines, direction, captions, axis, tabStop }: PlotRowProps): ReactNode {
  const Icon = ICONS[row.source.kind];
  const color = `var(--color-${colorName({ kind: 'own', exposure: row.exposure })})`;
  const [allowedBy, except] = [allowedByText(row, captions), exceptText(row, captions)];
  const label = [name, familiesText(row), allowedBy, except].filter(Boolean).join(', ');
  const buttonProps = (mark: Mark) => ({
    type: 'button' as const,
    'data-mark': mark.key,
    'aria-label': spokenMark(mark, captions),
    tabIndex: mark.key === tabStop ? 0 : -1,
  });

  return (
    <div
      role="group"
      aria-label={`${direction === 'ingress' ? 'From' : 'To'} ${label}`}
      className="border-t px-4 py-2 @xl:flex"
    >
      <div className="relative z-1 flex w-fit max-w-full shrink-0 gap-2 bg-surface pr-2 @xl:w-(--source)">
        <Icon style={{ color }} className="mt-[5px]" />
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2 @xl:flex-col @xl:flex-nowrap">
          <p
            className={clsx(
              'line-clamp-2 py-0.5 wrap-anywhere',
              row.source.kind === 'prefix' ? 'font-mono' : 'font-medium',
              row.empty && 'text-faint',
            )}
          >
            {name}
          </p>
          {row.source.kind !== 'prefix' && (
            <p className="shrink-0 text-xs text-faint">{familiesText(row)}</p>
          )}
          {allowedBy && <p className="text-xs wrap-anywhere text-muted">{allowedBy}</p>}
          {except && <p className="text-xs wrap-anywhere text-danger">{except}</p>}
        </div>
      </div>
      <div className="min-w-0 grow">
        {lines.map(({ protocol, marks }) => (
          <div key={protocol} className="flex">
            <span className="w-(--lane) shrink-0 font-mono text-xs leading-6 text-faint">
              {protocol !== 'other' && protocol}
            </span>
            {protocol === 'other' ? (
              <div className="flex min-w-0 flex-wrap gap-1 py-0.5">
                {marks.map((mark) => (
                  <button
                    key={mark.key}
                    {...buttonProps(mark)}
                    className={clsx(
                      'relative z-1 flex min-h-5 items-center gap-1.5 rounded border bg-surface px-1.5 text-left font-mono text-xs hover:bg-hover',
                      mark.kind === 'inherited' ? 'border-dashed text-faint' : 'border-line-strong',
                      mark.kind === 'overridden' && 'text-muted line-through',
                    )}
                  >
                    <Swatch kind={mark.kind} exposure={mark.exposure} />
                    {mark.text}
                    {mark.usedPorts && <UsedDot />}
                  </button>
                ))}
              </div>
            ) : (
              <div className="relative h-6 grow before:absolute before:inset-x-0 before:top-1/2 before:border-t">
                {marks.map((mark) => (
                  <SpanButton
                    key={mark.key}
                    {...buttonProps(mark)}
                    mark={mark}
                    axis={axis}
                    isIdle={row.empty}
                  />
                ))}
                {dotsOf(marks, axis).map((left) => (
                  <UsedDot key={left} left={left} />
                ))}
              </div>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

/** Hovering redraws only the card, however many marks the rows hold. */
export const PlotRow = memo(Row);

/** Where the used ports lie. Those that would share a place share a dot. */
function dotsOf(marks: readonly Mark[], axis: Axis): string[] {
  const ranges = marks
    .flatMap(({ usedPorts = [] }) => usedPorts)
    .filter((range) => clip(range, axis.view));
  const middles = ranges.map(({ min, max }) => (axis.at(min) + axis.at(max + 1)) / 2);
  return [
    ...new Set(middles.map((middle) => percent(Math.round(middle * axis.width) / axis.width))),
  ];
}

interface SpanButtonProps extends ComponentProps<'button'> {
  mark: Mark;
  axis: Axis;
  isIdle: boolean;
}

function SpanButton({ mark, axis, isIdle, ...button }: SpanButtonProps): ReactNode {
  const { ports = axis.view } = mark;
  const left = axis.at(ports.min);
  const width = axis.at(ports.max + 1) - left;
  return (
    <button
      {...button}
      style={{ ...paint(mark), left: percent(left), width: percent(width) }}
      className={clsx(
        'absolute flex min-w-0.5 items-center justify-center rounded-[3px] text-[11px] leading-none font-bold',
        mark.kind !== 'limited' && 'before:absolute before:-inset-1',
        'hover:ring-2 hover:ring-current/30 focus-visible:z-4',
        mark.kind === 'limited'
          ? '-bottom-0.5 h-1.5'
          : SIGNS[mark.kind]
            ? 'inset-y-0.5'
            : 'inset-y-1',
        isIdle && 'opacity-40 grayscale',
        LAYERS[mark.kind],
      )}
    >
      {SIGNS[mark.kind]}
      {mark.kind === 'own' && isEveryPort(ports) && !mark.isSummary && !isIdle && (
        <span
          className={clsx(
            'truncate px-1.5 font-medium',
            mark.exposure === 'public' ? 'text-surface' : 'rounded-xs bg-surface py-px',
          )}
        >
          {mark.text}
        </span>
      )}
    </button>
  );
}

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}
