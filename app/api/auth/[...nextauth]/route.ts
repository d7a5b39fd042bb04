import { NextRequest } from 'next/server';

import { handlers } from '@/lib/panel/auth';
import { oidcParams } from '@/lib/panel/auth-config';
import { currentOrigin } from '@/lib/panel/client';

/** Next gives the address that it listens on; the OIDC redirect needs the one the browser used. */
async function asAddressed(request: NextRequest): Promise<NextRequest> {
  const { pathname, search } = request.nextUrl;
  const url = new URL((await currentOrigin()) + pathname + search);
  if (request.method === 'POST' && pathname === '/api/auth/signin/oidc') {
    for (const [name, value] of Object.entries(await oidcParams()))
      url.searchParams.set(name, value);
  }
  return new NextRequest(url, request);
}

export async function GET(request: NextRequest): Promise<Response> {
  return handlers.GET(await asAddressed(request));
}

export async function POST(request: NextRequest): Promise<Response> {
  return handlers.POST(await asAddressed(request));
}
