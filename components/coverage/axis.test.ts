import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { clip, EVERY_PORT, stretchedAxis, zoomIn, zoomOut } from './axis';
import { labelAxis } from './axis-labels';

const port = fc.integer({ min: 1, max: 65535 });
const range = fc.oneof(
  port.map((only) => ({ min: only, max: only, service: only % 2 ? 'elasticsearch' : undefined })),
  fc.tuple(port, port).map(([a, b]) => ({ min: Math.min(a, b), max: Math.max(a, b) })),
);
const width = fc.integer({ min: 240, max: 1400 });
const ROUNDING = 1e-6;

describe('the stretched axis', () => {
  it('draws each of a dozen ranges, a single port 9 px wide', () => {
    fc.assert(
      fc.property(fc.array(range, { maxLength: 12 }), width, (ranges, pixels) => {
        const axis = stretchedAxis(ranges, EVERY_PORT, pixels);
        expect([axis.at(1), axis.at(65536)]).toEqual([0, 1]);
        for (const { min, max } of ranges) {
          const drawn = (axis.at(max + 1) - axis.at(min)) * pixels;
          expect(drawn).toBeGreaterThan(min === max ? 9 - ROUNDING : 3);
        }
      }),
    );
  });

  it('finds the port under a position', () => {
    fc.assert(
      fc.property(fc.array(range), width, port, (ranges, pixels, wanted) => {
        const axis = stretchedAxis(ranges, EVERY_PORT, pixels);
        expect(axis.portAt((axis.at(wanted) + axis.at(wanted + 1)) / 2)).toBe(wanted);
      }),
    );
  });

  it('keeps the focused range in view while zooming in, and comes all the way back', () => {
    fc.assert(
      fc.property(fc.array(range), range, (others, focus) => {
        const axisFor = (view = EVERY_PORT) => stretchedAxis([...others, focus], view, 800);
        let view = EVERY_PORT;
        for (let step = 0; step < 12; step += 1) {
          view = zoomIn(axisFor(view), focus);
          expect(clip(focus, view)).toBeDefined();
        }
        for (let step = 0; step < 12; step += 1) view = zoomOut(axisFor(), view);
        expect(view).toEqual(EVERY_PORT);
      }),
    );
  });
});

describe('axis labels', () => {
  it('never overlap or leave the plot', () => {
    const many = fc.array(range, { maxLength: 150, size: 'max' });
    fc.assert(
      fc.property(fc.oneof(fc.array(range), many), range, width, (ranges, zoom, pixels) => {
        for (const view of [EVERY_PORT, zoom]) {
          let right = 0;
          for (const { x, room } of labelAxis(stretchedAxis(ranges, view, pixels), ranges).labels) {
            expect(x - room / 2).toBeGreaterThan(right - ROUNDING);
            right = x + room / 2;
          }
          expect(right).toBeLessThan(pixels + ROUNDING);
        }
      }),
    );
  });

  it('turn on their side before any is left out, and count those that are', () => {
    const labelled = (count: number) => {
      const ranges = Array.from({ length: count }, (_, n) => ({
        min: 9000 + 2 * n,
        max: 9000 + 2 * n,
      }));
      return labelAxis(stretchedAxis(ranges, EVERY_PORT, 280), ranges);
    };
    expect(labelled(3)).toMatchObject({ turned: false, omitted: 0 });
    expect(labelled(20)).toMatchObject({ turned: true, omitted: 0 });
    expect(labelled(50)).toMatchObject({ turned: true, omitted: 30 });
  });
});
