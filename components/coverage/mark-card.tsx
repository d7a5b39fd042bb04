'use client';

import { clsx } from 'clsx';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';

import { counted } from '@/components/ui/text';
import type { Captions } from '@/lib/policy/coverage/captions';

import { isEveryPort } from './axis';
import { Causes } from './causes';
import { Swatch } from './legend';
import type { Mark } from './picture';
import { KIND_NAMES } from './wording';

export interface Inspection {
  mark: Mark;
  element: HTMLElement;
  /** It stays open and takes the focus, so that one of its rules can be chosen. */
  isPinned: boolean;
}

const RULES_ON_HOVER = 4;
const RULES_WHEN_PINNED = 200;

interface MarkCardProps extends Inspection {
  captions: Captions;
  onClose: () => void;
}

export function MarkCard({ mark, element, isPinned, captions, onClose }: MarkCardProps): ReactNode {
  const { ports } = mark;
  const count = ports && !isEveryPort(ports) && !mark.isSummary ? ports.max - ports.min + 1 : 1;
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={{ current: element }} />
      <Popover.Portal>
        <Popover.Content
          role={isPinned ? 'dialog' : 'tooltip'}
          aria-label={isPinned ? mark.text : undefined}
          sideOffset={8}
          collisionPadding={8}
          className={clsx(
            'floating max-h-[min(24rem,var(--radix-popover-content-available-height))] max-w-[min(26rem,calc(100vw-1rem))] space-y-2 px-3 py-2.5 outline-none',
            isPinned ? 'overflow-y-auto' : 'pointer-events-none overflow-hidden',
          )}
          onOpenAutoFocus={(event) => {
            const card = event.currentTarget;
            event.preventDefault();
            if (isPinned && card instanceof HTMLElement) (card.querySelector('a') ?? card).focus();
          }}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onEscapeKeyDown={() => isPinned && element.focus()}
          onInteractOutside={(event) => !isPinned && event.preventDefault()}
        >
          <p className="flex items-center gap-2 font-mono font-medium">
            <Swatch kind={mark.kind} exposure={mark.exposure} />
            {mark.text}
            {(mark.kind === 'overridden' || mark.kind === 'limited') && (
              <span className="font-sans text-xs font-normal text-danger">
                {KIND_NAMES[mark.kind]}
              </span>
            )}
            {count > 1 && (
              <span className="font-sans text-xs font-normal text-faint">
                {counted(count, 'port')}
              </span>
            )}
          </p>
          {mark.isSummary && (
            <p className="text-muted">
              {ports
                ? 'A summary of several ranges. Zoom in to see each.'
                : 'The CSV export lists them all.'}
            </p>
          )}
          <Causes
            mark={mark}
            captions={captions}
            limit={isPinned ? RULES_WHEN_PINNED : RULES_ON_HOVER}
            linked={isPinned}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
