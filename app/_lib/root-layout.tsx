import '../globals.css';

import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';

import { Providers } from '@/components/shell/providers';

export const metadata: Metadata = {
  title: { default: 'Portcullis', template: '%s · Portcullis' },
  description: 'Security groups and port groups for OVN and Open vSwitch',
};

export async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // Reading it also keeps every page from being rendered at build time, when there is no nonce.
  const nonce = (await headers()).get('x-portcullis-nonce') ?? undefined;
  return (
    // The theme's class is set by a script before React starts.
    <html
      lang="en"
      className={`${GeistSans.variable} ${GeistMono.variable}`}
      suppressHydrationWarning
    >
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
