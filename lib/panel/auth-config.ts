import Credentials from 'next-auth/providers/credentials';
import { CredentialsSignin, type NextAuthConfig, type User } from 'next-auth';
import type { Provider } from 'next-auth/providers';

import type { Claims, OidcSettings } from '@/lib/auth/oidc-claims';
import { offlineAccessParams } from '@/lib/auth/oidc-client';
import { signInWithOidc } from '@/lib/identity/oidc';
import { type CookieJar, cookieJar } from '@/lib/identity/session-cookie';
import {
  closeSession,
  findSession,
  SESSION_LIFETIME_SECONDS,
  signInAsDemoAccount,
  signInWithPassword,
} from '@/lib/identity/sessions';
import { type ErrorCode, isServiceError } from '@/lib/model/errors';
import { currentRuntime } from '@/lib/runtime';

import { currentBrowser } from './client';

class SignInRefused extends CredentialsSignin {
  constructor(override code: ErrorCode) {
    super();
  }
}

/** Built for each request: the settings and the key come from the runtime, not the build. */
export async function authConfig(): Promise<NextAuthConfig> {
  const runtime = currentRuntime();
  const { db, log, settings } = runtime;
  const jar = await cookieJar(runtime);
  const browser = await currentBrowser();
  let oidcSecret: string | undefined;

  return {
    secret: jar.key,
    basePath: '/api/auth',
    // The launcher sets the forwarded host itself, whatever the client sent.
    trustHost: true,
    useSecureCookies: jar.secure,
    cookies: cookieNames(jar),
    session: { strategy: 'jwt', maxAge: SESSION_LIFETIME_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    providers: [
      Credentials({
        id: 'password',
        authorize: (input) => asUser(signInWithPassword(runtime, input, browser)),
      }),
      Credentials({
        id: 'demo',
        authorize: ({ name }) => asUser(signInAsDemoAccount(runtime, name, browser)),
      }),
      ...(settings.oidc ? [oidcProvider(settings.oidc)] : []),
    ],
    callbacks: {
      async signIn({ account, profile }) {
        if (account?.type === 'credentials') return true;
        if (!settings.oidc || !profile) return false;
        try {
          const claims = { ...profile, ...claimsOf(account?.id_token) };
          const answer = { claims, refreshToken: account?.refresh_token };
          oidcSecret = await signInWithOidc(runtime, settings.oidc, answer, browser);
          return true;
        } catch (error) {
          if (isServiceError(error)) return `/sign-in?code=${error.code}`;
          throw error;
        }
      },
      async jwt({ token, user, account }) {
        if (account) return { secret: account.type === 'credentials' ? user.id : oidcSecret };
        return (await findSession(db, String(token.secret))) ? token : null;
      },
      // Scripts can fetch this, so it must not hold the secret.
      session: ({ session }) => ({ expires: session.expires }),
    },
    events: {
      async signOut(message) {
        if ('token' in message) await closeSession(db, String(message.token?.secret));
      },
    },
    logger: {
      error(error) {
        if (error instanceof CredentialsSignin) return;
        log.warn({ reason: error.message, cause: causeOf(error) }, 'A browser could not sign in');
      },
      warn: (code) => log.warn({ code }, 'next-auth gave a warning'),
    },
  };
}

/** For the request that sends a browser to the provider. */
export async function oidcParams(): Promise<Record<string, string>> {
  const { oidc } = currentRuntime().settings;
  return oidc ? offlineAccessParams(oidc) : {};
}

/** next-auth hands the user on to the `jwt` callback, so its id carries the session's secret. */
async function asUser(sessionSecret: Promise<string>): Promise<User> {
  try {
    return { id: await sessionSecret };
  } catch (error) {
    throw isServiceError(error) ? new SignInRefused(error.code) : error;
  }
}

function oidcProvider({ issuer, clientId, clientSecret, label, scopes }: OidcSettings): Provider {
  return {
    id: 'oidc',
    type: 'oidc',
    name: label,
    issuer,
    clientId,
    clientSecret,
    checks: ['pkce', 'state', 'nonce'],
    // Has next-auth fetch the user info too: some providers give groups only there.
    idToken: false,
    authorization: { params: { scope: scopes } },
  };
}

/** next-auth has validated the ID token by now. */
function claimsOf(idToken = ''): Claims {
  const [, payload] = idToken.split('.');
  return payload ? JSON.parse(Buffer.from(payload, 'base64url').toString()) : {};
}

function cookieNames({ nameOf }: CookieJar): NextAuthConfig['cookies'] {
  return {
    sessionToken: { name: nameOf('session') },
    csrfToken: { name: nameOf('csrf') },
    callbackUrl: { name: nameOf('callback') },
    pkceCodeVerifier: { name: nameOf('pkce') },
    state: { name: nameOf('state') },
    nonce: { name: nameOf('nonce') },
  };
}

/** Only the message: the rest of a cause can hold the provider's tokens. */
function causeOf({ cause }: Error): string | undefined {
  const inner = typeof cause === 'object' && cause !== null && 'err' in cause ? cause.err : cause;
  return inner instanceof Error ? inner.message : undefined;
}
