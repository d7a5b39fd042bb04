import { clsx } from 'clsx';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';

import type { EntryChange, FieldChange } from '@/lib/activity/schema';

const FIELDS_IN_BRIEF = 2;

/** What a change did to each attribute. In brief, long values are cut short. */
export function ChangeFields({
  change: { action, fields, note },
  isBrief = false,
}: {
  change: EntryChange;
  isBrief?: boolean;
}): ReactNode {
  const shown = isBrief ? fields.slice(0, FIELDS_IN_BRIEF) : fields;
  return (
    <div className="text-xs leading-5">
      {shown.map((field, index) => (
        <p key={index} className={clsx('wrap-anywhere', isBrief && 'line-clamp-2')}>
          <FieldLine {...field} />
          {/* Otherwise an addition to a list would read as the whole list. */}
          {action === 'changed' && !field.before && field.after && (
            <span className="text-faint"> added</span>
          )}
        </p>
      ))}
      {shown.length < fields.length && (
        <p className="text-faint">and {fields.length - shown.length} more</p>
      )}
      {note && <p className="text-warn">{note}</p>}
    </div>
  );
}

function FieldLine({ field, before, after }: FieldChange): ReactNode {
  return (
    <>
      {field !== 'rule' && <span className="mr-1.5 text-faint">{field} </span>}
      {before === after ? (
        <span className="text-muted">{after}</span>
      ) : (
        <>
          {before && <del className="text-faint decoration-faint/60">{before}</del>}
          {before && after && (
            <ArrowRight
              role="img"
              aria-label="became"
              className="mx-1.5 inline size-3 text-faint"
            />
          )}
          {after && <ins className="text-muted no-underline">{after}</ins>}
        </>
      )}
    </>
  );
}
