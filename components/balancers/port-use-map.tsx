'use client';

import { type ReactNode, useId, useMemo, useState } from 'react';

import { EVERY_PORT, isEveryPort, stretchedAxis } from '@/components/coverage/axis';
import { Swatch } from '@/components/coverage/legend';
import { pictureOf, rangesOf, within } from '@/components/coverage/picture';
import { Plot } from '@/components/coverage/plot';
import { Button } from '@/components/ui/button';
import { counted } from '@/components/ui/text';
import type { BackendMap } from '@/lib/views/balancers';

const WIDTH_UNTIL_MEASURED = 480;

/** The coverage map of a cluster's backend rules, with the ports that nothing needs marked. */
export function PortUseMap({ coverage, captions, changes }: BackendMap): ReactNode {
  const legendId = useId();
  const [view, setView] = useState(EVERY_PORT);
  const [width, setWidth] = useState(WIDTH_UNTIL_MEASURED);
  const rows = useMemo(
    () => within(pictureOf({ coverage, captions }, changes), view),
    [coverage, captions, changes, view],
  );
  const axis = useMemo(() => stretchedAxis(rangesOf(rows), view, width), [rows, view, width]);
  const hidden = coverage.rowCount - rows.length;
  const reset = (): void => setView(EVERY_PORT);
  return (
    <>
      <Plot
        {...{ coverage, captions, rows, axis }}
        label="Backend ports, needed and open"
        helpId={legendId}
        opensRules={false}
        onResize={setWidth}
        onZoom={setView}
        onZoomOut={reset}
      />
      <div
        id={legendId}
        className="flex min-h-9 flex-wrap items-center gap-x-4 border-t px-4 text-xs text-faint"
      >
        <span className="flex items-center gap-1.5">
          <Swatch kind="own" exposure="group" /> Needed
        </span>
        {changes.length > 0 && (
          <span className="flex items-center gap-1.5">
            <Swatch kind="closes" exposure="group" /> Open and not needed: exact closes these
          </span>
        )}
        {hidden > 0 && <span>{counted(hidden, 'more source')} not drawn</span>}
        {!isEveryPort(view) && (
          <Button size="sm" variant="ghost" className="ml-auto" onClick={reset}>
            Reset zoom
          </Button>
        )}
      </div>
    </>
  );
}
