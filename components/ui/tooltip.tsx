'use client';

import { Tooltip as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';

interface TooltipProps {
  content: ReactNode;
  /** One focusable element. */
  children: ReactElement;
}

export function Tooltip({ content, children }: TooltipProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!content) return children;
  return (
    <Radix.Root open={isOpen} onOpenChange={setOpen}>
      {/* A touch screen has no hover, so a press that does nothing else shows the tip. */}
      <Radix.Trigger asChild onClick={(event) => setOpen(event.defaultPrevented)}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="floating max-w-xs px-2.5 py-1.5 text-xs wrap-anywhere"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
