import type { ReactNode } from 'react';

import { ObjectLink, type PageKind } from '@/components/links/object-link';
import type { Named } from '@/lib/analysis/running';

/** A link to an object, after its project's name if that is not the viewer's. */
export function NamedLink({ kind, object }: { kind: PageKind; object: Named }): ReactNode {
  const { id, name, otherProjectName } = object;
  return (
    <span>
      {otherProjectName !== undefined && <span className="text-faint">{otherProjectName}/</span>}
      <ObjectLink kind={kind} id={id} name={name} />
    </span>
  );
}

interface NamedLinksProps {
  kind: PageKind;
  first: readonly Named[];
  total: number;
}

export function NamedLinks({ kind, first, total }: NamedLinksProps): ReactNode {
  const more = total - first.length;
  return (
    <div className="flex flex-wrap gap-x-3 gap-y-1">
      {first.map((object) => (
        <NamedLink key={object.id} kind={kind} object={object} />
      ))}
      {more > 0 && <span className="text-faint">and {more.toLocaleString('en-US')} more</span>}
    </div>
  );
}
