import * as oauth from 'oauth4webapi';

import type { Claims, OidcSettings } from './oidc-claims';

const TIMEOUT_MS = 10_000;

/** Any other error, such as `invalid_client`, is about us or the provider, and not the person. */
const REFUSALS = ['invalid_grant', 'access_denied'];

type RequestOptions = Omit<oauth.DiscoveryRequestOptions, typeof oauth.customFetch | 'algorithm'>;

// The settings admit plain HTTP only for an issuer on loopback.
const requestOptions = ({ issuer }: OidcSettings): RequestOptions => ({
  signal: AbortSignal.timeout(TIMEOUT_MS),
  [oauth.allowInsecureRequests]: new URL(issuer).protocol === 'http:',
});

export interface Refreshed {
  /** The same one, unless the provider rotates them. */
  refreshToken: string;
  accessToken: string;
  idClaims: Claims;
}

/** What Portcullis asks of the provider outside a browser's sign-in, which next-auth handles. */
export class OidcClient {
  private constructor(
    readonly settings: OidcSettings,
    private readonly server: oauth.AuthorizationServer,
  ) {}

  static async discover(settings: OidcSettings): Promise<OidcClient> {
    const issuer = new URL(settings.issuer);
    const response = await oauth.discoveryRequest(issuer, requestOptions(settings));
    return new OidcClient(settings, await oauth.processDiscoveryResponse(issuer, response));
  }

  offers(scope: string): boolean {
    return this.server.scopes_supported?.includes(scope) ?? false;
  }

  /** Rejects when the provider gives no verdict. */
  async refresh(token: string): Promise<Refreshed | 'refused'> {
    const { server, settings } = this;
    const client = { client_id: settings.clientId };
    try {
      const response = await oauth.refreshTokenGrantRequest(
        server,
        client,
        basicAuth(settings),
        token,
        requestOptions(settings),
      );
      const tokens = await oauth.processRefreshTokenResponse(server, client, response);
      return {
        refreshToken: tokens.refresh_token ?? token,
        accessToken: tokens.access_token,
        idClaims: oauth.getValidatedIdTokenClaims(tokens) ?? {},
      };
    } catch (error) {
      if (!(error instanceof oauth.ResponseBodyError)) throw error;
      if (REFUSALS.includes(error.error)) return 'refused';
      throw new Error(`The provider answered ${error.status} ${error.error}`, { cause: error });
    }
  }

  async userInfo(accessToken: string, subject: string): Promise<Claims> {
    const { server, settings } = this;
    const client = { client_id: settings.clientId };
    const options = requestOptions(settings);
    const response = await oauth.userInfoRequest(server, client, accessToken, options);
    return oauth.processUserInfoResponse(server, client, subject, response);
  }
}

/** What a sign-in adds to its request, for a refresh token that outlasts the provider's session. */
export async function offlineAccessParams(settings: OidcSettings): Promise<Record<string, string>> {
  const { offlineAccess, scopes } = settings;
  if (offlineAccess === 'off') return {};
  // next-auth looks the provider up next, and reports a failure.
  const client = await OidcClient.discover(settings).catch(() => undefined);
  // Some providers refuse a request with a scope that they do not know.
  if (!client?.offers('offline_access')) return {};
  const scope = [...new Set([...scopes.split(' '), 'offline_access'])].join(' ');
  // OpenID Connect Core, section 11: without the prompt, a provider may ignore the scope.
  return offlineAccess === 'consent' ? { scope, prompt: 'consent' } : { scope };
}

/** Escaped as next-auth does. The library also escapes `-_.`, which some providers do not undo. */
function basicAuth({ clientId, clientSecret }: OidcSettings): oauth.ClientAuth {
  const parts = [clientId, clientSecret].map((part) =>
    encodeURIComponent(part).replaceAll('%20', '+'),
  );
  return (_server, _client, _body, headers) =>
    headers.set('authorization', `Basic ${btoa(parts.join(':'))}`);
}
