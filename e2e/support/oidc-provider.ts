import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

import Provider from 'oidc-provider';

const SCOPE = 'openid profile email offline_access';
const YEAR = 365 * 24 * 3600;

// The provider's own pages fetch a font from the internet.
const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form><label>Subject <input name="subject"></label><button>Log in</button></form>`;

/** A real OpenID provider on loopback. It vouches for whoever is in `people`. */
export async function startOidcProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: 'panel', client_secret: randomUUID() };
  const people = new Map<string, { preferred_username: string; groups?: string[] }>();
  /** What a path answers in the provider's place. Status 0 cuts the connection. */
  const faults = new Map<string, { status: number; body: unknown }>();
  /** The subject of each refresh token that was spent. */
  const refreshes: string[] = [];
  let provider: Provider;

  async function grantTo(accountId: string) {
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope(SCOPE);
    return grant.save();
  }

  /** As a browser's sign-in would have got it. */
  async function issueRefreshToken(accountId: string) {
    return new provider.RefreshToken({
      accountId,
      client: (await provider.Client.find(client.client_id))!,
      grantId: await grantTo(accountId),
      gty: 'authorization_code',
      scope: SCOPE,
    }).save();
  }

  function register(redirectUri: string) {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    provider = new Provider(issuer, {
      clients: [
        {
          ...client,
          redirect_uris: [redirectUri],
          grant_types: ['authorization_code', 'refresh_token'],
        },
      ],
      // Spending a token twice then revokes its grant.
      rotateRefreshToken: true,
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: [randomUUID()] },
      claims: { profile: ['preferred_username', 'groups'], email: ['email'] },
      pkce: { required: () => true },
      ttl: {
        AccessToken: 600,
        Grant: YEAR,
        RefreshToken: YEAR,
        IdToken: 600,
        Interaction: 600,
        Session: 600,
      },
      features: { devInteractions: { enabled: false } },
      renderError: (context, details) => void (context.body = details),
      findAccount: (_, sub) =>
        people.has(sub)
          ? { accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }
          : undefined,
    });
    provider.on('refresh_token.consumed', ({ accountId }) => refreshes.push(accountId));

    async function logIn(request: IncomingMessage, response: ServerResponse) {
      const accountId = new URL(request.url!, issuer).searchParams.get('subject');
      if (!accountId) return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
      const result = { login: { accountId }, consent: { grantId: await grantTo(accountId) } };
      return provider.interactionFinished(request, response, result);
    }

    const serve = provider.callback();
    server.on('request', (request, response) => {
      const fault = faults.get(request.url!);
      if (!fault)
        return (request.url?.startsWith('/interaction/') ? logIn : serve)(request, response);
      if (fault.status === 0) return request.socket.destroy();
      response.writeHead(fault.status, { 'content-type': 'application/json' });
      return response.end(JSON.stringify(fault.body));
    });
  }

  async function stop() {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }

  return { issuer, client, people, faults, refreshes, register, issueRefreshToken, stop };
}
