'use client';

import type { ReactNode } from 'react';

import { useActor } from '@/components/session/actor';
import { SignInLink } from '@/components/session/sign-in-link';
import { Notice } from '@/components/ui/notice';
import type { LostAccess } from '@/lib/panel/result';

/** The names come from the page, since the server tells none to someone without access. */
export function LostAccessNotice({ code }: { code: LostAccess }): ReactNode {
  const { userName, projectName } = useActor();
  return code === 'NoRole' ? (
    <Notice tone="danger" title={`You no longer have a role in ${projectName}`}>
      <p>
        Nothing was saved, here or in another project, and your input is kept. Ask an operator for
        access, then try again.
      </p>
    </Notice>
  ) : (
    <Notice tone="danger" title={`You are no longer signed in as ${userName}`}>
      <p>
        The session ran out, was ended, or lost its last role. Nothing was saved, and your input is
        kept: <SignInLink />, then try again.
      </p>
    </Notice>
  );
}
