'use client';

import { ShieldCheck, Table2, X, ZoomIn, ZoomOut } from 'lucide-react';
import { type MouseEvent, type ReactNode, useId, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { ROWS_PER_PAGE } from '@/lib/policy/coverage/coverage';
import type { UsedServices } from '@/lib/policy/coverage/types';
import { formatRange } from '@/lib/policy/port-set';
import { EVERY_PORT, isEveryPort, stretchedAxis, zoomIn, zoomOut } from './axis';
import { CoverageTable } from './coverage-table';
import { ExportMenu } from './export-menu';
import { Legend } from './legend';
import { marksOf, pictureOf, rangesOf, within } from './picture';
import { Plot } from './plot';
import { useMapAddress } from './use-map-address';
import { withUse } from './used';

const WORDS = {
  ingress: { title: 'Ingress coverage', rows: 'Sources', nothing: 'Nothing may come in' },
  egress: { title: 'Egress coverage', rows: 'Destinations', nothing: 'Nothing may go out' },
};
const WIDTH_UNTIL_MEASURED = 480;

interface CoverageMapProps extends CaptionedCoverage {
  /** The interface or group, for the titles of exports. */
  subject: string;
  of: { kind: 'interface' | 'security_group' | 'port_security'; id: string };
  /** What it means for traffic that no rule admits any. */
  whenEmpty: string;
  used?: UsedServices;
}

export function CoverageMap(props: CoverageMapProps): ReactNode {
  const { coverage, captions, subject, of, whenEmpty, used } = props;
  const words = WORDS[coverage.direction];
  const helpId = useId();
  const { view, isTable, setView, setTable, setPage } = useMapAddress(coverage);
  const [width, setWidth] = useState(WIDTH_UNTIL_MEASURED);

  const picture = useMemo(
    () => withUse(pictureOf({ coverage, captions }), used ?? {}),
    [coverage, captions, used],
  );
  const rows = useMemo(() => within(picture, view), [picture, view]);
  const axis = useMemo(() => stretchedAxis(rangesOf(rows), view, width), [rows, view, width]);
  const widen = (): void =>
    setView(zoomOut(stretchedAxis(rangesOf(picture), EVERY_PORT, width), view));

  if (coverage.rows.length === 0) {
    return (
      <Card title={words.title} flush>
        <EmptyState title={words.nothing} icon={<ShieldCheck />}>
          {whenEmpty}
        </EmptyState>
      </Card>
    );
  }

  const isZoomed = !isEveryPort(view);
  const { page, rowCount } = coverage;
  const last = (page - 1) * ROWS_PER_PAGE + rows.length;
  const place =
    rowCount > rows.length &&
    `${words.rows} ${last - rows.length + 1}-${last} of ${rowCount}, widest first`;
  const hasSummaries = marksOf(rows).some(({ isSummary, ports }) => isSummary && ports);
  const leftOut = [
    isZoomed && `Ports ${formatRange(view)} only`,
    place,
    hasSummaries && 'Pale spans summarise several ranges',
  ];
  // A shorter page would otherwise leave the map above the window.
  const turnTo = (next: number) => (event: MouseEvent) => {
    event.currentTarget.closest('section')?.scrollIntoView();
    setPage(next);
  };
  const actions = (
    <div className="flex items-center">
      {isZoomed && (
        <Button size="sm" className="mr-1 font-mono" onClick={() => setView(EVERY_PORT)}>
          {formatRange(view)} <span className="sr-only">Reset zoom</span> <X />
        </Button>
      )}
      <Button
        variant="ghost"
        size="icon"
        aria-label="Zoom in"
        onClick={() => setView(zoomIn(axis))}
      >
        <ZoomIn />
      </Button>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Zoom out"
        disabledReason={isZoomed ? undefined : 'Every port is in view.'}
        onClick={widen}
      >
        <ZoomOut />
      </Button>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Show as table"
        aria-pressed={isTable}
        className="aria-pressed:bg-hover aria-pressed:text-ink"
        onClick={() => setTable(!isTable)}
      >
        <Table2 />
      </Button>
      <ExportMenu
        title={`${words.title} of ${subject}`}
        note={leftOut.filter(Boolean).join('; ')}
        rows={rows}
        view={view}
        csvQuery={{ ...of, direction: coverage.direction }}
        captions={captions}
      />
    </div>
  );

  const content = { label: words.title, rows, coverage, captions };
  return (
    <Card title={words.title} actions={actions} flush>
      {isTable ? (
        <CoverageTable {...content} />
      ) : (
        <Plot
          {...content}
          helpId={helpId}
          axis={axis}
          onResize={setWidth}
          onZoom={setView}
          onZoomOut={widen}
        />
      )}
      {(place || hasSummaries) && (
        <div className="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-2 text-xs text-muted">
          <p>
            {place && `${place}. `}
            {hasSummaries &&
              'There are too many ranges to draw each. Zoom in, or choose a summary on the map.'}
          </p>
          {place && (
            <div className="flex gap-2">
              <Button
                size="sm"
                disabledReason={page > 1 ? undefined : 'These are the widest.'}
                onClick={turnTo(page - 1)}
              >
                Wider
              </Button>
              <Button
                size="sm"
                disabledReason={last < rowCount ? undefined : 'These are the narrowest.'}
                onClick={turnTo(page + 1)}
              >
                Narrower
              </Button>
            </div>
          )}
        </div>
      )}
      {!isTable && (
        <div className="flex flex-wrap justify-between gap-x-6 gap-y-1 border-t bg-sunken px-4 py-2 text-xs text-faint">
          <Legend
            marks={marksOf(rows)}
            hasSummaries={hasSummaries}
            hasUse={marksOf(rows).some(({ usedPorts }) => usedPorts)}
          />
          <p id={helpId}>
            Drag to zoom<span className="max-sm:hidden">, or press + and −. Arrow keys move.</span>
            <span className="sr-only"> Enter opens the rule, and 0 shows every port again.</span>
          </p>
        </div>
      )}
    </Card>
  );
}
