import { expect } from 'vitest';

import type { Route } from '@/lib/api/route';
import { ROUTES } from '@/lib/api/routes';

import { Client } from '../support/client';

/** Holds every reply to the route table: never a 5xx, and a success exactly as it is described. */
export class CheckedClient extends Client {
  constructor(
    { url, token, account }: Client,
    private readonly succeeded = new Set<Route>(),
  ) {
    super(url, token, account);
  }

  override async call(method: string, path: string, body?: unknown, headers = {}) {
    const reply = await super.call(method, path, body, headers);
    const call = `${method} ${path} ${JSON.stringify(body)?.slice(0, 300)}`;
    expect(reply.status, call).toBeLessThan(500);

    const { pathname, searchParams } = new URL(path, this.url);
    const route = ROUTES.find(
      (candidate) => candidate.method === method && serves(candidate, pathname),
    );
    if (!route || reply.status >= 300 || !pathname.startsWith('/v2.0')) return reply;
    if (searchParams.has('dry_run')) return reply;
    this.succeeded.add(route);
    expect(reply.status, call).toBe(route.status);
    // Parsing drops unknown keys, so the comparison also finds what the schema leaves out.
    if (!searchParams.has('fields'))
      expect(reply.body, call).toEqual(route.reply?.parse(reply.body) ?? '');
    return reply;
  }

  override async addAccount(...args: Parameters<Client['addAccount']>) {
    return new CheckedClient(await super.addAccount(...args), this.succeeded);
  }
}

function serves(route: Route, pathname: string) {
  return new RegExp(`^${route.path.replace(/:\w+/g, '[^/]+')}$`).test(pathname);
}
