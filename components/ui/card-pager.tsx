import type { ReactNode } from 'react';

import { PAGE_SIZE, type TablePage } from '@/lib/model/table-query';

import { Pager } from './table-controls';

/** The foot of a flush card whose table has more than one page. */
export function CardPager({ page: { total, query } }: { page: TablePage<unknown> }): ReactNode {
  if (total <= PAGE_SIZE) return null;
  return (
    <div className="border-t py-2 pr-2 pl-4">
      <Pager page={query.page} pageSize={PAGE_SIZE} total={total} />
    </div>
  );
}
