'use client';

import type { ReactNode } from 'react';

import { OBJECT_KINDS } from '@/components/links/object-link';
import { useActor } from '@/components/session/actor';
import { ButtonLink } from '@/components/ui/button';
import { denialReason } from '@/lib/auth/permissions';

/** Leads an operator to the policy that denies what the guardrail of this name forbids. */
export function CloseButton({ guardrail }: { guardrail: string }): ReactNode {
  if (denialReason(useActor(), 'policies:manage')) return null;
  const query = new URLSearchParams({ panel: 'close', item: guardrail });
  return (
    <ButtonLink href={`${OBJECT_KINDS.operator_policy.path}?${query}`} size="sm">
      Close it for everyone…
    </ButtonLink>
  );
}
