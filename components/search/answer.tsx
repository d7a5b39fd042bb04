import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';

import { NamedLink, NamedLinks } from '@/components/objects/named-link';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { loadTablePage, type TablePage, type TableQuery } from '@/lib/model/table-query';
import type { Answer, ReachedInterface } from '@/lib/views/who-can-reach';

import { type Opening, openingsOf, opensTo } from './answer-rows';
import { From, OpenedBy, Ports } from './opening-parts';

const INTERFACES_NAMED = 6;
const RULES_SHOWN = 20;
/** Shared among the interfaces of a page. */
const RULES_ON_PAGE = 200;
const ROW = 'grid gap-x-4 gap-y-1 px-4 py-2.5 md:grid-cols-[14rem_minmax(0,1fr)] md:items-start';
const DETAIL = 'grid gap-x-4 gap-y-0.5 lg:grid-cols-[12rem_minmax(0,1fr)] lg:items-start';

interface AnswerProps {
  answer: Answer;
  query: TableQuery;
}

export function NobodyReaches(): ReactNode {
  return (
    <EmptyState icon={<ShieldCheck />} title="Nothing gets in">
      No running interface admits this: by an ingress rule, with port security off, or in monitor
      mode.
    </EmptyState>
  );
}

export async function BySource({ answer, query }: AnswerProps): Promise<ReactNode> {
  const page = await pageOf(openingsOf(answer), query);
  const unfiltered = answer.interfaces.filter(({ isOpenToAll }) => isOpenToAll);
  return (
    <div className="space-y-5">
      {unfiltered.length > 0 && (
        <Notice
          tone="warn"
          title={`Anyone can reach ${counted(unfiltered.length, 'interface')} with port security off, or in monitor mode`}
        >
          <Interfaces all={unfiltered} />
        </Notice>
      )}
      {page.total > 0 && (
        <Card title="Sources" description="A line for each rule, widest source first" flush>
          <ul className="divide-y">
            {page.rows.map((opening) => (
              <li key={opening.id} className={ROW}>
                <From {...opening} />
                <div className={DETAIL}>
                  <Ports {...opening} />
                  <div className="space-y-1">
                    <Interfaces all={opening.candidates.filter((each) => opensTo(opening, each))} />
                    <OpenedBy {...opening} />
                  </div>
                </div>
              </li>
            ))}
          </ul>
          <CardPager page={page} />
        </Card>
      )}
    </div>
  );
}

export async function ByInterface({ answer, query }: AnswerProps): Promise<ReactNode> {
  const page = await pageOf(answer.interfaces, query);
  const openings = openingsOf(answer);
  const most = Math.min(RULES_SHOWN, Math.floor(RULES_ON_PAGE / page.rows.length));
  return (
    <Card title="Interfaces" description="Each with the rules of all its groups" flush>
      <ul className="divide-y">
        {page.rows.map((row) => (
          <li key={row.id} className={ROW}>
            <NamedLink kind="interface" object={row} />
            {!row.isOpenToAll ? (
              <Openings all={openings.filter((opening) => opensTo(opening, row))} most={most} />
            ) : (
              <p>
                <Badge tone="public">Port security off, or monitor mode</Badge> Anyone, on every
                port
              </p>
            )}
          </li>
        ))}
      </ul>
      <CardPager page={page} />
    </Card>
  );
}

function pageOf<Row>(rows: readonly Row[], query: TableQuery): Promise<TablePage<Row>> {
  return loadTablePage(query, rows.length, ({ skip, take }) => rows.slice(skip, skip + take));
}

function Interfaces({ all }: { all: readonly ReachedInterface[] }): ReactNode {
  return <NamedLinks kind="interface" first={all.slice(0, INTERFACES_NAMED)} total={all.length} />;
}

function Openings({ all, most }: { all: readonly Opening[]; most: number }): ReactNode {
  return (
    <div className="space-y-2.5">
      {all.slice(0, most).map((opening) => (
        <div key={opening.id} className={DETAIL}>
          <Ports {...opening} />
          <div className="space-y-1">
            <From {...opening} />
            <OpenedBy {...opening} />
          </div>
        </div>
      ))}
      {all.length > most && (
        <p className="text-faint">
          And {counted(all.length - most, 'more rule')}, listed by source.
        </p>
      )}
    </div>
  );
}
