import { NextRequest } from 'next/server';

import { handlers } from '@/app/_lib/auth';
import { currentOrigin } from '@/app/_lib/client';

/** Next gives the address that it listens on; the OIDC redirect needs the one the browser used. */
async function asAddressed(request: NextRequest): Promise<NextRequest> {
  const { pathname, search } = request.nextUrl;
  return new NextRequest((await currentOrigin()) + pathname + search, request);
}

export async function GET(request: NextRequest): Promise<Response> {
  return handlers.GET(await asAddressed(request));
}

export async function POST(request: NextRequest): Promise<Response> {
  return handlers.POST(await asAddressed(request));
}
