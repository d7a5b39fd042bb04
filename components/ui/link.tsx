import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** Every page is rendered on demand, so prefetching would cost a request a link and gain nothing. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
