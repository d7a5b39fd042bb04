import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

import Provider from 'oidc-provider';

// The provider's own pages fetch a font from the internet.
const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form><label>Subject <input name="subject"></label><button>Log in</button></form>`;

/** A real OpenID provider on loopback. It vouches for whoever is in `people`. */
export async function startOidcProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: 'panel', client_secret: randomUUID() };
  const people = new Map<string, { preferred_username: string; groups: string[] }>();

  function register(redirectUri: string) {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [redirectUri] }],
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: [randomUUID()] },
      claims: { profile: ['preferred_username', 'groups'], email: ['email'] },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      features: { devInteractions: { enabled: false } },
      renderError: (context, details) => void (context.body = details),
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
    });

    async function logIn(request: IncomingMessage, response: ServerResponse) {
      const accountId = new URL(request.url!, issuer).searchParams.get('subject');
      if (!accountId) return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope('openid profile email');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    }

    const serve = provider.callback();
    server.on('request', (request, response) =>
      (request.url?.startsWith('/interaction/') ? logIn : serve)(request, response),
    );
  }

  async function stop() {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }

  return { issuer, client, people, register, stop };
}
