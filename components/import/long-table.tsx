'use client';

import { type ReactNode, useState } from 'react';

import { Button } from '@/components/ui/button';
import { Table, type TableProps } from '@/components/ui/table';

const FIRST_SHOWN = 12;
const STEP = 200;

/** For rows that exist only in the browser, and so cannot be paged by the server. */
export function LongTable<Row extends { id: string }>(props: TableProps<Row>): ReactNode {
  const [shown, setShown] = useState(FIRST_SHOWN);
  const total = props.rows.length;
  return (
    <>
      <Table {...props} rows={props.rows.slice(0, shown)} />
      {total > shown && (
        <div className="flex items-center justify-between border-t py-2 pr-2 pl-4 text-xs text-faint">
          {shown.toLocaleString('en-US')} of {total.toLocaleString('en-US')}
          <Button size="sm" onClick={() => setShown(shown + STEP)}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
}
