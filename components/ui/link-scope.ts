'use client';

import { createContext } from 'react';

/** The part of the site that a page's links stay within. */
export interface LinkScope {
  enter(href: string): string;
  leave(pathname: string): string;
}

export const LinkScopeContext = createContext<LinkScope>({
  enter: (href) => href,
  leave: (pathname) => pathname,
});
