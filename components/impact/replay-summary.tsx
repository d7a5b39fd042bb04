import { clsx } from 'clsx';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Impact } from '@/lib/model/schemas/impact';
import type { Replay } from '@/lib/model/schemas/traffic';

const SHOWN = 5;

/** What a change does to the traffic that was recorded. */
export function ReplaySummary({ traffic, cases }: Pick<Impact, 'traffic' | 'cases'>): ReactNode {
  if (!traffic) return null;
  const closes = cases.some(
    (each) => each.interface_count > 0 && each.effects.some(({ effect }) => effect === 'closes'),
  );
  const { breaks, break_count, lets_through, let_through_count, caveats } = traffic;
  if (!closes && break_count + let_through_count + caveats.length === 0) return null;
  return (
    <div role="group" aria-label="Recorded traffic" className="space-y-2 border-t px-3 py-2.5">
      <Part title="Breaks" colour="text-closes" listed={breaks} count={break_count} />
      <Part
        title="Lets through"
        colour="text-opens"
        listed={lets_through}
        count={let_through_count}
      />
      {closes && break_count + traffic.unwatched === 0 && (
        <p className="text-muted">It breaks no recorded connection.</p>
      )}
      {caveats.length > 0 && <p className="text-xs text-muted">{caveats.join(' ')}</p>}
    </div>
  );
}

interface PartProps {
  title: string;
  colour: string;
  listed: Replay['breaks'];
  count: number;
}

function Part({ title, colour, listed, count }: PartProps): ReactNode {
  if (count === 0) return null;
  return (
    <ul className="space-y-0.5">
      {listed.slice(0, SHOWN).map(({ text }, index) => (
        <li key={index} className="flex gap-2">
          <Activity className={clsx('mt-[3px]', colour)} />
          <span className="min-w-0 wrap-anywhere">
            <span className={clsx('font-medium', colour)}>{title}</span> {text}
          </span>
        </li>
      ))}
      {count > SHOWN && <li className="pl-5.5 text-muted">and {count - SHOWN} more</li>}
    </ul>
  );
}
