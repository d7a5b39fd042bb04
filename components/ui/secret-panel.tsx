'use client';

import type { ReactNode } from 'react';

import { Button } from './button';
import { Notice } from './notice';
import { SidePanel } from './side-panel';

interface SecretPanelProps {
  title: string;
  /** What the secret is called, such as `token`. */
  noun: string;
  closeHref?: string;
  children: ReactNode;
}

/** Shows a secret the one time that it can be shown. */
export function SecretPanel({ title, noun, closeHref, children }: SecretPanelProps): ReactNode {
  return (
    <SidePanel title={title} closeHref={closeHref}>
      {(close) => (
        <>
          <div className="grow space-y-3 overflow-y-auto p-5">
            <Notice tone="warn" title={`Copy the ${noun} now`}>
              Only its hash is stored, so it cannot be shown again.
            </Notice>
            {children}
          </div>
          <div className="flex justify-end border-t px-5 py-3">
            <Button variant="primary" onClick={close}>
              Done
            </Button>
          </div>
        </>
      )}
    </SidePanel>
  );
}
