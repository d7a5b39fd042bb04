import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { ButtonLink } from '@/components/ui/button';
import type { Adoption } from '@/lib/model/schemas/adoption';
import { releasePortAction } from '@/lib/panel/actions/adoption';

import { ADOPTED_HREF } from './parts';

export function AdoptionActions({ interface_id: id, name, condition }: Adoption): ReactNode {
  return (
    <div className="flex flex-wrap justify-end gap-1.5">
      {(condition === 'changed' || condition === 'recreated') && (
        <ButtonLink size="sm" href={`${ADOPTED_HREF}&panel=accept&item=${id}`} scroll={false}>
          Review <span className="sr-only">{name}</span>
        </ButtonLink>
      )}
      <ConfirmAction
        title={`Release ${name}?`}
        description="Its interface is deleted. Once its switch has the change, the port is as its owner had it, and only the owner's rules apply."
        confirmLabel="Release"
        action={releasePortAction.bind(null, id)}
        previewed
        success="Port released"
        button={{ size: 'sm' }}
      >
        Release <span className="sr-only">{name}</span>
      </ConfirmAction>
    </div>
  );
}
