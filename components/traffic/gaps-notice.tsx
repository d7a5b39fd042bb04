import type { ReactNode } from 'react';
import { ObjectLink } from '@/components/links/object-link';
import { Notice } from '@/components/ui/notice';
import { RelativeTime } from '@/components/ui/relative-time';
import { nameOf } from '@/components/ui/text';
import { describeGap } from '@/lib/formats/traffic-wording';
import type { Gap, Traffic } from '@/lib/model/schemas/traffic';

const LISTED = 20;
const NAMED = 4;

/** Says where an absent row proves nothing. */
export function GapsNotice({
  gaps,
  has_more_gaps,
  now,
}: Pick<Traffic, 'gaps' | 'has_more_gaps'> & { now: number }): ReactNode {
  if (gaps.length === 0 && !has_more_gaps) return null;
  const namesOf = (some: readonly Gap[]): string => {
    const names = [
      ...new Map(
        some.map((gap) => [
          gap.interface_id,
          nameOf({ id: gap.interface_id, name: gap.interface_name }),
        ]),
      ).values(),
    ];
    return (
      names.slice(0, NAMED).join(', ') +
      (names.length > NAMED ? ` and ${names.length - NAMED} more` : '')
    );
  };
  const unwatched = namesOf(
    gaps.filter(({ kind, to }) => kind === 'not_watched' && Date.parse(to) >= now),
  );
  const lossy = namesOf(gaps.filter(({ kind }) => kind === 'lost'));

  return (
    <Notice tone={unwatched || lossy ? 'warn' : 'info'}>
      <details>
        <summary className="cursor-pointer">
          {unwatched && `Not fully watched now: ${unwatched}. `}
          {lossy && `Some traffic was not recorded on ${lossy}. `}
          {!unwatched && !lossy && 'Some of this period was not watched.'}
        </summary>
        <ul className="mt-1.5 space-y-0.5 text-muted">
          {gaps.slice(0, LISTED).map((gap, index) => (
            <li key={index}>
              <ObjectLink kind="interface" id={gap.interface_id} name={gap.interface_name} />:{' '}
              {describeGap(gap)}, from <RelativeTime date={gap.from} /> to{' '}
              <RelativeTime date={gap.to} />
            </li>
          ))}
          {(gaps.length > LISTED || has_more_gaps) && (
            <li>Choose a group or an interface to see the rest.</li>
          )}
        </ul>
      </details>
    </Notice>
  );
}
