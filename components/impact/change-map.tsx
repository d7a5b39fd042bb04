'use client';

import { type ReactNode, useId, useMemo, useState } from 'react';

import { EVERY_PORT, isEveryPort, stretchedAxis } from '@/components/coverage/axis';
import { pictureOf, rangesOf, within } from '@/components/coverage/picture';
import { Plot } from '@/components/coverage/plot';
import { Button } from '@/components/ui/button';
import { counted, nameOf } from '@/components/ui/text';
import type { PreviewMap } from '@/lib/analysis/impact/preview-maps';

const WIDTH_UNTIL_MEASURED = 360;
const TITLES = { ingress: 'Ingress', egress: 'Egress' };

/** The rows of the coverage map that a change touches, with what opens and closes marked. */
export function ChangeMap({ coverage, captions, changes, example }: PreviewMap): ReactNode {
  const helpId = useId();
  const [view, setView] = useState(EVERY_PORT);
  const [width, setWidth] = useState(WIDTH_UNTIL_MEASURED);
  const rows = useMemo(
    () => within(pictureOf({ coverage, captions }, changes), view),
    [coverage, captions, changes, view],
  );
  const axis = useMemo(() => stretchedAxis(rangesOf(rows), view, width), [rows, view, width]);

  const title = `${TITLES[coverage.direction]} of ${example ? nameOf(example) : 'a member'}`;
  const hidden = coverage.rowCount - rows.length;
  return (
    <figure className="border-t bg-surface">
      <figcaption
        id={helpId}
        className="flex h-7 items-end justify-between px-4 text-xs text-faint"
      >
        <span className="truncate">
          {title}
          {hidden > 0 && `; ${counted(hidden, 'more row')} not drawn`}
        </span>
        {!isEveryPort(view) && (
          <Button size="sm" variant="ghost" onClick={() => setView(EVERY_PORT)}>
            Reset zoom
          </Button>
        )}
      </figcaption>
      <Plot
        label={`The change, on the map: ${title}`}
        helpId={helpId}
        coverage={coverage}
        captions={captions}
        rows={rows}
        axis={axis}
        opensRules={false}
        onResize={setWidth}
        onZoom={setView}
        onZoomOut={() => setView(EVERY_PORT)}
      />
    </figure>
  );
}
