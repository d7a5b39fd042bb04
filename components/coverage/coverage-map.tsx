'use client';

import { ShieldCheck, Table2, X, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';

import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { counted } from '@/components/ui/text';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { formatRange } from '@/lib/policy/port-set';

import { EVERY_PORT, isEveryPort, stretchedAxis, zoomIn, zoomOut } from './axis';
import { CoverageTable } from './coverage-table';
import { ExportMenu } from './export-menu';
import { Legend } from './legend';
import { pictureOf, rangesOf, within } from './picture';
import { Plot } from './plot';
import { useMapAddress } from './use-map-address';

const WORDS = {
  ingress: { title: 'Ingress coverage', rows: 'source', nothing: 'Nothing may come in' },
  egress: { title: 'Egress coverage', rows: 'destination', nothing: 'Nothing may go out' },
};
const WIDTH_UNTIL_MEASURED = 480;

interface CoverageMapProps extends CaptionedCoverage {
  /** The interface or group, for the titles of exports. */
  subject: string;
  /** What it means for traffic that no rule admits any. */
  whenEmpty: string;
}

export function CoverageMap(props: CoverageMapProps): ReactNode {
  const { coverage, captions, subject, whenEmpty } = props;
  const words = WORDS[coverage.direction];
  const helpId = useId();
  const { view, isTable, setView, setTable } = useMapAddress(coverage.direction);
  const [width, setWidth] = useState(WIDTH_UNTIL_MEASURED);
  const [pages, setPages] = useState(1);

  const picture = useMemo(
    () => pictureOf({ coverage, captions }, [], pages),
    [coverage, captions, pages],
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
  const hidden = coverage.rows.length - rows.length;
  const leftOut = [
    isZoomed && `Ports ${formatRange(view)} only`,
    hidden > 0 && `${counted(hidden, `narrower ${words.rows}`)} not shown`,
  ];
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
        coverage={coverage}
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
      {hidden > 0 && (
        <div className="flex items-center justify-between gap-3 border-t px-4 py-2 text-xs text-muted">
          {counted(hidden, `narrower ${words.rows}`)} not shown.
          <Button size="sm" onClick={() => setPages(pages + 1)}>
            Show more
          </Button>
        </div>
      )}
      {!isTable && (
        <div className="flex flex-wrap justify-between gap-x-6 gap-y-1 border-t bg-sunken px-4 py-2 text-xs text-faint">
          <Legend />
          <p id={helpId}>
            Drag to zoom<span className="max-sm:hidden">, or press + and −. Arrow keys move.</span>
            <span className="sr-only"> Enter opens the rule, and 0 shows every port again.</span>
          </p>
        </div>
      )}
    </Card>
  );
}
