'use client';

import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type SyntheticEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';

import { useRouter } from '@/components/ui/navigation';
import { counted } from '@/components/ui/text';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { formatRange, type PortRange } from '@/lib/policy/port-set';

import { type Axis, EVERY_PORT, zoomIn } from './axis';
import { AxisHeader } from './axis-header';
import { labelAxis } from './axis-labels';
import { rulesBehind } from './causes';
import { type Inspection, MarkCard } from './mark-card';
import { markAfterKey } from './move-focus';
import { marksOf, type PictureRow, rangesOf } from './picture';
import { percent, PlotRow } from './plot-row';
import { type Selection, useDrag } from './use-drag';

const COLORS = {
  ink: 'var(--color-ink)',
  faint: 'var(--color-faint)',
  line: 'var(--color-line-strong)',
};

interface PlotProps extends CaptionedCoverage {
  label: string;
  /** The id of the text that explains the keys. */
  helpId: string;
  rows: readonly PictureRow[];
  axis: Axis;
  /** Off in a preview, whose rules may not exist yet. */
  opensRules?: boolean;
  onResize: (width: number) => void;
  onZoom: (view: PortRange) => void;
  onZoomOut: () => void;
}

export function Plot(props: PlotProps): ReactNode {
  const { coverage, captions, rows, axis, onResize, onZoom, opensRules = true } = props;
  const router = useRouter();
  const scale = useRef<HTMLDivElement>(null);
  const [inspection, setInspection] = useState<Inspection>();
  const [lastFocused, setLastFocused] = useState<string>();

  const header = useMemo(() => labelAxis(axis, rangesOf(rows)), [axis, rows]);
  const marks = useMemo(() => new Map(marksOf(rows).map((mark) => [mark.key, mark])), [rows]);
  const [firstKey] = marks.keys();
  const tabStop = lastFocused !== undefined && marks.has(lastFocused) ? lastFocused : firstKey;

  const portsOf = ({ left, right }: Selection): PortRange => ({
    min: axis.portAt(left),
    max: axis.portAt(right),
  });
  const { selection, handlers } = useDrag(scale, (chosen) => onZoom(portsOf(chosen)));

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry?.contentRect.width) onResize(entry.contentRect.width);
    });
    if (scale.current) observer.observe(scale.current);
    return () => observer.disconnect();
  }, [onResize]);

  function inspectionAt({ target }: SyntheticEvent): Inspection | undefined {
    const element = target instanceof Element && target.closest<HTMLElement>('[data-mark]');
    const mark = element && marks.get(element.dataset.mark ?? '');
    return element && mark ? { mark, element, isPinned: false } : undefined;
  }

  function preview(next: Inspection | undefined): void {
    setInspection((current) => (current?.isPinned ? current : next));
  }

  function open(event: MouseEvent): void {
    const found = inspectionAt(event);
    if (!found) return;
    if (!opensRules) return setInspection(found);
    const { isSummary, ports, moreCauses } = found.mark;
    if (isSummary && ports) return onZoom(ports);
    const [only, ...others] = rulesBehind(found.mark, captions);
    // A finger cannot hover, so its first touch shows what a pointer would have seen.
    const isTouch = 'pointerType' in event.nativeEvent && event.nativeEvent.pointerType === 'touch';
    const isOverridden = found.mark.kind === 'overridden' || found.mark.kind === 'limited';
    if (!only || others.length + moreCauses > 0 || isTouch || isOverridden) {
      return setInspection({ ...found, isPinned: true });
    }
    setInspection(undefined);
    router.push(only.href, { scroll: false });
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const mark = inspectionAt(event)?.mark;
    if (!mark || event.ctrlKey || event.metaKey || event.altKey) return;
    const lines = rows.flatMap((row) => row.lines.map((line) => line.marks));
    const filled = lines.filter((line) => line.length > 0);
    const next = markAfterKey(filled, mark, event.key, axis);
    if (next) {
      const selector = `[data-mark="${CSS.escape(next.key)}"]`;
      event.currentTarget.querySelector<HTMLElement>(selector)?.focus();
    } else if (event.key === '+' || event.key === '=') onZoom(zoomIn(axis, mark.ports));
    else if (event.key === '-') props.onZoomOut();
    else if (event.key === '0') onZoom(EVERY_PORT);
    else return;
    event.preventDefault();
  }

  return (
    <div className="@container">
      <div
        role="group"
        aria-label={props.label}
        aria-describedby={props.helpId}
        className="isolate cursor-crosshair touch-pan-y touch-pinch-zoom select-none [--lane:2.5rem] [--source:0rem] @xl:[--source:11.5rem]"
        {...handlers}
        onClick={open}
        onKeyDown={onKeyDown}
        onPointerOver={(event) => event.pointerType !== 'touch' && preview(inspectionAt(event))}
        onPointerLeave={() => preview(undefined)}
        onFocus={(event) => {
          const found = inspectionAt(event);
          setLastFocused(found?.mark.key);
          if (event.target.matches(':focus-visible')) preview(found);
        }}
        onBlur={() => preview(undefined)}
      >
        <div ref={scale} className="mt-2 mr-4 ml-[calc(1rem+var(--source)+var(--lane))]">
          <svg
            aria-hidden
            viewBox={`0 0 ${axis.width} ${header.height}`}
            height={header.height}
            className="w-full overflow-visible font-mono"
          >
            <AxisHeader {...header} colors={COLORS} />
          </svg>
        </div>
        <div className="relative">
          <div
            aria-hidden
            className="pointer-events-none absolute inset-y-0 right-4 left-[calc(1rem+var(--source)+var(--lane))]"
          >
            {header.labels
              .filter((label) => !label.isEnd)
              .map(({ ports, anchor }) => (
                <div
                  key={ports}
                  style={{ left: percent(anchor / axis.width) }}
                  className="absolute inset-y-0 -ml-[0.5px] border-l border-line/70"
                />
              ))}
            {selection && (
              <div
                style={{ left: percent(selection.left), right: percent(1 - selection.right) }}
                className="absolute inset-y-0 z-5 flex items-start justify-center border-x border-focus bg-focus/10"
              >
                <span className="-translate-y-full rounded bg-ink px-1.5 py-0.5 font-mono text-xs whitespace-nowrap text-surface">
                  {formatRange(portsOf(selection))}
                </span>
              </div>
            )}
          </div>
          {rows.map((row) => (
            <PlotRow
              key={row.row.key}
              {...row}
              direction={coverage.direction}
              captions={captions}
              axis={axis}
              tabStop={tabStop?.startsWith(`${row.row.key} `) ? tabStop : undefined}
            />
          ))}
        </div>
      </div>
      {header.omitted > 0 && (
        <p className="border-t px-4 py-2 text-xs text-faint">
          Zoom in to label {counted(header.omitted, 'more span')}.
        </p>
      )}
      {inspection && !selection && marks.has(inspection.mark.key) && (
        <MarkCard
          key={`${inspection.mark.key} ${inspection.isPinned}`}
          {...inspection}
          captions={captions}
          onClose={() => setInspection(undefined)}
        />
      )}
    </div>
  );
}
