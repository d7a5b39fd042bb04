import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';

import { inProject } from '@/lib/auth/project-url';

import { Client, PASSWORD } from '../support/client';
import { ACTIONS, namesProject } from './surface';
import type { Input } from './table';

/** The outsider is a member of another project. */
export type Role = 'anonymous' | 'reader' | 'member' | 'outsider' | 'admin';

export interface Answer {
  verdict: 'allowed' | 'refused' | 'sent to sign in' | 'failed';
  /** Where a page sent the caller. */
  target?: string;
  /** The whole request, since a reply may repeat what it was asked. */
  asked: string;
  text: string;
}

// What the browser encodes an action's arguments with.
const { encodeReply } = createRequire(import.meta.url)(
  'next/dist/compiled/react-server-dom-turbopack/client.node',
);

export function formOf(fields: Record<string, string>) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

/** One role: with a token for the API, and a session's cookie for the panel. */
export class Caller {
  private cookie?: string;

  constructor(
    readonly role: Role,
    public client: Client,
  ) {}

  get account() {
    return this.client.account;
  }

  /** An anonymous caller has none, and names one that does not exist. */
  get projectId() {
    return this.role === 'anonymous' ? randomUUID() : this.client.projectId;
  }

  private get url() {
    return this.client.url;
  }

  async session() {
    if (this.role === 'anonymous') return '';
    return (this.cookie ??= await this.openSession());
  }

  async openSession() {
    const form = formOf({ name: this.account.userName, password: PASSWORD });
    const { headers, body } = await this.post('passwordSignInAction', [{}, form], '');
    await body?.cancel();
    return headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  }

  /** Replaces whichever of the token and the session has ended. */
  async signInAgain() {
    if (this.role === 'anonymous') return;
    const { userName, projectName } = this.account;
    if ((await this.client.call('GET', '/v3/roles')).status === 401) {
      this.client = await Client.signIn(this.url, userName, projectName);
    }
    if ((await this.page('/account', {})).verdict === 'sent to sign in') {
      this.cookie = await this.openSession();
    }
  }

  async route(name: string, input: Input): Promise<Answer> {
    const [method, pattern] = name.split(' ');
    const { token } = this.client;
    const address = fill(pattern!, input);
    const body = input.upload ?? JSON.stringify(input.body);
    const response = await fetch(this.url + address, {
      method,
      headers: { ...(token && { 'x-auth-token': token }), ...input.headers },
      body,
    });
    const verdict = response.status === 401 ? 'sent to sign in' : verdictOf(response.status);
    return { verdict, asked: address + body, text: await textOf(response) };
  }

  async page(name: string, input: Input, projectId = this.projectId): Promise<Answer> {
    const path = fill(name, input);
    const asked = namesProject('page', name) ? inProject(projectId, path) : path;
    const response = await fetch(this.url + asked, {
      headers: { accept: 'text/html', cookie: await this.session() },
      redirect: 'manual',
    });
    const text = await textOf(response);
    // Once a page has begun to stream, its status is 200 whatever happens next.
    const digest = /\\"digest\\":\\"([^$\\][^\\]*)/.exec(text)?.[1] ?? '';
    const target = response.headers.get('location') ?? /^NEXT_REDIRECT;\w+;(.*)/.exec(digest)?.[1];
    const ownerId = /^\/projects\/([^/]+)/.exec(target ?? '')?.[1];
    // An operator is led on to the object's own project, where the page must then show.
    const isLedOn = this.role === 'admin' && projectId === this.projectId && asked !== path;
    if (isLedOn && ownerId && ownerId !== projectId) return this.page(name, input, ownerId);
    if (target) return { verdict: verdictOfRedirect(target), asked, text, target };
    const status = digest ? Number(/;(4\d\d)$/.exec(digest)?.[1] ?? 500) : response.status;
    return { verdict: verdictOf(status), asked, text };
  }

  async action(name: string, given: unknown[], context: object = {}): Promise<Answer> {
    const userId = this.role === 'anonymous' ? randomUUID() : this.account.userId;
    const last = { projectId: this.projectId, userId, ...context };
    const args = namesProject('action', name) ? [...given, last] : given;
    const response = await this.post(name, args, await this.session());
    const text = await response.text();
    const answer = { asked: JSON.stringify(args), text };
    const target = response.headers.get('x-action-redirect');
    if (target) return { ...answer, verdict: verdictOfRedirect(target) };

    const chunk = /"a":"\$@(\w+)"/.exec(text)?.[1];
    const result = new RegExp(`(?:^|\\n)${chunk}:(.*)`).exec(text)?.[1];
    if (!result || /^E|"code":"InternalServerError"/.test(result)) {
      return { ...answer, verdict: 'failed' };
    }
    if (result.startsWith('{"ok":false,"code":"SignedOut"')) {
      return { ...answer, verdict: 'sent to sign in' };
    }
    const isRefusal = /^{"ok":false,"code":"(?!Previewed)/.test(result);
    return { ...answer, verdict: isRefusal ? 'refused' : 'allowed' };
  }

  private async post(name: string, args: unknown[], cookie: string) {
    const found = ACTIONS.find((each) => each.name === name);
    if (!found) throw new Error(`The build has no server action named ${name}.`);
    return fetch(
      this.url + found.page.replace('[project]', this.projectId).replace(/\[.*?]/g, 'none'),
      {
        method: 'POST',
        headers: { 'next-action': found.id, accept: 'text/x-component', origin: this.url, cookie },
        body: await encodeReply(args),
        redirect: 'manual',
      },
    );
  }
}

function fill(pattern: string, input: Input) {
  if (pattern === '/[[...path]]') return String(input.path);
  const address = pattern.replace(/:(\w+)|\[\.*(\w+)]/g, (_, inRoute, inPage) => {
    const value = input[inRoute ?? inPage];
    if (value === undefined) throw new Error(`The row gives no ${inRoute ?? inPage}.`);
    return encodeURIComponent(String(value));
  });
  return input.query ? `${address}?${input.query}` : address;
}

function verdictOf(status: number) {
  if (status >= 500) return 'failed';
  return status >= 400 ? 'refused' : 'allowed';
}

function verdictOfRedirect(target: string) {
  if (target.includes('/sign-in?code=')) return 'refused';
  return /\/(sign-in|api\/auth\/signin)/.test(target) ? 'sent to sign in' : 'allowed';
}

/** Of an endless stream, its first event. */
async function textOf(response: Response) {
  if (response.headers.get('content-type') !== 'text/event-stream') return response.text();
  for await (const chunk of response.body!) return Buffer.from(chunk).toString();
  return '';
}
