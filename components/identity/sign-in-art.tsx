import type { ReactNode } from 'react';

const BAR_COUNT = 27;
const PITCH = 24;
const WIDTH = (BAR_COUNT + 1) * PITCH;
const HEIGHT = 430;
const GROUND = 392;
const LOWERED = GROUND - 10;
const RAISED = 250;
const RAILS = [50, 122, 194];

/** Each bar is a stretch of the port axis. The raised ones are the ports that a rule opens. */
const OPENINGS = [
  { first: 3, last: 3, label: '22', colour: 'text-exposure-private' },
  { first: 7, last: 7, label: '80', colour: 'text-exposure-public' },
  { first: 10, last: 10, label: '443', colour: 'text-exposure-public' },
  { first: 13, last: 15, label: '500-600', colour: 'text-exposure-public' },
  { first: 19, last: 19, label: '5432', colour: 'text-exposure-group' },
  { first: 22, last: 24, label: '30000-32767', colour: 'text-exposure-private' },
];

function centreOf(bar: number): number {
  return (bar + 1) * PITCH;
}

function Bar({ index, tip }: { index: number; tip: number }): ReactNode {
  return <path d={`M${centreOf(index) - 3} 0h6V${tip - 14}l-3 14l-3-14z`} />;
}

function Opening({ first, last, label, colour }: (typeof OPENINGS)[number]): ReactNode {
  const bars = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  const x = centreOf(first) - PITCH / 2;
  const width = bars.length * PITCH;
  return (
    <g className={colour} fill="currentColor">
      <linearGradient id={`light-${first}`} x2="0" y2="1">
        <stop stopColor="currentColor" stopOpacity="0" />
        <stop offset="1" stopColor="currentColor" stopOpacity="0.3" />
      </linearGradient>
      <rect
        x={x}
        y={RAISED - 30}
        width={width}
        height={GROUND - RAISED + 30}
        fill={`url(#light-${first})`}
      />
      <rect x={x} y={GROUND - 1} width={width} height="3" rx="1" />
      {bars.map((index) => (
        <Bar key={index} index={index} tip={RAISED} />
      ))}
      <text x={x + width / 2} y={GROUND + 24} textAnchor="middle" className="font-mono text-xs">
        {label}
      </text>
    </g>
  );
}

export function SignInArt(): ReactNode {
  const closed = Array.from({ length: BAR_COUNT }, (_, index) => index).filter(
    (index) => !OPENINGS.some(({ first, last }) => index >= first && index <= last),
  );
  return (
    <aside className="flex flex-col items-center justify-center border-l bg-canvas px-12 py-10 max-lg:hidden">
      <div className="w-full max-w-2xl">
        <svg aria-hidden viewBox={`0 0 ${WIDTH} ${HEIGHT}`} className="mask-t-from-55%">
          <g className="fill-line-strong">
            {RAILS.map((y) => (
              <rect key={y} x="8" y={y} width={WIDTH - 16} height="5" rx="1" />
            ))}
            {closed.map((index) => (
              <Bar key={index} index={index} tip={LOWERED} />
            ))}
            <rect x="8" y={GROUND} width={WIDTH - 16} height="1" />
          </g>
          {OPENINGS.map((opening) => (
            <Opening key={opening.label} {...opening} />
          ))}
        </svg>
        <div className="mt-10 px-2">
          <p className="text-2xl font-semibold tracking-tight">Closed, except where you say.</p>
          <p className="mt-2 max-w-md text-[15px] leading-6 text-muted">
            See which ports are open and to whom, and whether the switches really enforce it.
          </p>
        </div>
      </div>
    </aside>
  );
}
