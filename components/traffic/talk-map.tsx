import { clsx } from 'clsx';
import { Globe, Network, Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { counted } from '@/components/ui/text';
import { VERDICT_LABELS } from '@/lib/formats/traffic-wording';
import type { TrafficMap } from '@/lib/model/schemas/traffic';
import { groupBy } from '@/lib/policy/group-by';
import { VERDICT_LOOKS } from './verdict-badge';

type TalkLink = TrafficMap['links'][number];
type Side = 'from' | 'to';

const LINKS_DRAWN = 12;
const SERVICES_NAMED = 2;
const ICONS = { groups: Shield, private: Network, internet: Globe };
const DASHES = { allowed: undefined, dropped: '2 4', would_drop: '7 4' };

/** Clients on the left, servers on the right, and between them a line for each verdict. */
export function TalkMap({ links: all, is_partial }: TrafficMap): ReactNode {
  if (all.length === 0) return null;
  // By name, so that the picture holds still as the counts move.
  const links = chosenOf(all).sort(
    (a, b) =>
      a.from.name.localeCompare(b.from.name) ||
      a.to.name.localeCompare(b.to.name) ||
      a.verdict.localeCompare(b.verdict),
  );
  const more = all.length - links.length;
  const note = [
    more > 0 && `${counted(more, 'quieter line')} not drawn`,
    is_partial && 'From the most recent traffic only',
  ];

  return (
    <Card
      title="Who talks to whom"
      description={
        note.filter(Boolean).join('. ') || 'Interfaces in the same groups stand together'
      }
    >
      <div className="md:grid md:grid-cols-[minmax(0,3fr)_minmax(0,2fr)_minmax(0,5fr)_minmax(0,2fr)_minmax(0,3fr)]">
        <Talkers links={links} side="from" />
        <Curves links={links} side="from" />
        <ul aria-label="Who talks to whom" className="flex flex-col justify-around">
          {links.map((link) => (
            <Label key={keyOf(link)} {...link} />
          ))}
        </ul>
        <Curves links={links} side="to" />
        <Talkers links={links} side="to" />
      </div>
    </Card>
  );
}

/** The verdicts take turns, so that busy allowed traffic never crowds out the drops. */
function chosenOf(links: readonly TalkLink[]): TalkLink[] {
  return [...groupBy(links, ({ verdict }) => verdict).values()]
    .flatMap((same) => same.map((link, place) => ({ link, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, LINKS_DRAWN)
    .map(({ link }) => link);
}

function keyOf({ from, to, verdict }: TalkLink): string {
  return `${from.key} ${to.key} ${verdict}`;
}

/** Each at the height of its lines, which keeps crossings few. */
function talkersOf(links: readonly TalkLink[], side: Side): TalkLink[Side][] {
  const heightOf = (same: readonly TalkLink[]): number =>
    same.reduce((sum, link) => sum + links.indexOf(link), 0) / same.length;
  return [...groupBy(links, (link) => link[side].key).values()]
    .sort((a, b) => heightOf(a) - heightOf(b))
    .map(([link]) => link[side]);
}

function Talkers({ links, side }: { links: readonly TalkLink[]; side: Side }): ReactNode {
  return (
    <div aria-hidden className="flex flex-col justify-around max-md:hidden">
      {talkersOf(links, side).map(({ key, kind, name }) => {
        const Icon = ICONS[kind];
        return (
          <p
            key={key}
            title={name}
            className="flex h-8 items-center gap-2 rounded-md border border-line-strong bg-sunken px-2.5 font-medium"
          >
            <Icon className="text-faint" /> <span className="truncate">{name}</span>
          </p>
        );
      })}
    </div>
  );
}

function Curves({ links, side }: { links: readonly TalkLink[]; side: Side }): ReactNode {
  const talkers = talkersOf(links, side);
  return (
    <svg
      aria-hidden
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="h-0 min-h-full w-full max-md:hidden"
    >
      {links.map((link, row) => {
        const label = ((row + 0.5) / links.length) * 100;
        const talker =
          ((talkers.findIndex(({ key }) => key === link[side].key) + 0.5) / talkers.length) * 100;
        const [start, end] = side === 'from' ? [talker, label] : [label, talker];
        return (
          <path
            key={keyOf(link)}
            d={`M0 ${start} C50 ${start} 50 ${end} 100 ${end}`}
            fill="none"
            stroke="currentColor"
            strokeWidth={1 + Math.min(Math.log10(link.connections + 1) / 2, 3)}
            strokeDasharray={DASHES[link.verdict]}
            vectorEffect="non-scaling-stroke"
            className={clsx('opacity-70', VERDICT_LOOKS[link.verdict].colour)}
          />
        );
      })}
    </svg>
  );
}

function Label({ from, to, verdict, services, connections }: TalkLink): ReactNode {
  const { Icon, colour } = VERDICT_LOOKS[verdict];
  return (
    <li
      title={services.join(', ')}
      className={clsx(
        'my-[5px] flex min-h-7 items-center gap-x-1.5 rounded-[14px] border border-current/40 px-2.5 text-xs max-md:flex-wrap max-md:py-1',
        colour,
      )}
    >
      <Icon />
      <span className={verdict === 'allowed' ? 'sr-only' : 'font-medium whitespace-nowrap'}>
        {VERDICT_LABELS[verdict]}
      </span>{' '}
      <span className="wrap-anywhere text-ink md:sr-only">
        {from.name} to {to.name}:{' '}
      </span>
      <span className="grow truncate font-mono text-ink">
        {services.slice(0, SERVICES_NAMED).join(', ')}
        {services.length > SERVICES_NAMED && ', …'}
      </span>{' '}
      <span className="text-faint tabular-nums">{connections.toLocaleString('en-US')}</span>
    </li>
  );
}
