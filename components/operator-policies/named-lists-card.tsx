import type { ReactNode } from 'react';

import { AddressList } from '@/components/address-groups/address-list';
import { ObjectLink } from '@/components/links/object-link';
import { Card } from '@/components/ui/card';
import { counted, nameOf } from '@/components/ui/text';
import type { NamedList } from '@/lib/views/operator-policies';

export function NamedListsCard({
  lists,
  linked,
}: {
  lists: readonly NamedList[];
  linked: boolean;
}): ReactNode {
  if (lists.length === 0) return null;
  return (
    <Card title="Address groups" description="Those that its rules name" flush>
      <ul className="divide-y">
        {lists.map(({ id, name, firstEntries, entryCount }) => (
          <li key={id} className="space-y-1 px-4 py-3">
            <p className="wrap-anywhere">
              <span className="mr-1.5 font-medium">
                {linked ? (
                  <ObjectLink kind="address_group" id={id} name={name} />
                ) : (
                  nameOf({ id, name })
                )}
              </span>{' '}
              <span className="text-xs text-faint">{counted(entryCount, 'entry', 'entries')}</span>
            </p>
            <p className="text-xs text-muted">
              {entryCount === 0 ? (
                'It is empty, so its rules match nothing.'
              ) : (
                <AddressList addresses={firstEntries} total={entryCount} limit={Infinity} />
              )}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
