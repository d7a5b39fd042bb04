import { Option } from 'commander';
import { z } from 'zod';

import type { Method } from '@/lib/api/route';
import type { ProjectSubject } from '@/lib/model/subject';
import type { Referenced } from '@/lib/resources/common/references';

import type { Environment } from './clouds-file';
import { type Credentials, readCredentials } from './credentials';
import { ApiError, type JsonRequest, requestJson } from './http';

export interface CloudOptions {
  osCloud?: string;
}

interface Session {
  token: string;
  project: { id: string; name: string };
}

const tokenReply = z.object({
  token: z.object({ project: z.object({ id: z.string(), name: z.string() }).optional() }),
});

export function cloudOption(): Option {
  const help = 'sign in as this cloud of clouds.yaml, in place of the OS_* variables';
  return new Option('--os-cloud <name>', help).env('OS_CLOUD');
}

export async function signIn(
  { osCloud }: CloudOptions,
  env: Environment = process.env,
): Promise<ApiClient> {
  const credentials = readCredentials(osCloud, env);
  return new ApiClient(credentials, await openSession(credentials));
}

export class ApiClient {
  constructor(
    private readonly credentials: Credentials,
    private session: Session,
  ) {}

  get project(): Session['project'] {
    return this.session.project;
  }

  /** `Reply` is the type that the route declares. A token that has run out is replaced once. */
  async request<Reply>(
    method: Method,
    path: string,
    body?: unknown,
    { headers, ...options }: Pick<JsonRequest, 'headers' | 'signal' | 'onProgress'> = {},
  ): Promise<Reply> {
    const { url, caFile } = this.credentials;
    const attempt = async (): Promise<Reply> => {
      const signed = { ...headers, 'x-auth-token': this.session.token };
      const request = { method, url: url + path, headers: signed, body, caFile, ...options };
      return (await requestJson(request)).body as Reply;
    };
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 401) throw error;
      this.session = await openSession(this.credentials);
      return attempt();
    }
  }

  /** Finds the one object that an id, a bare name or `project/name` stands for. */
  resolve(kind: ProjectSubject['kind'], reference: string): Promise<Referenced> {
    return this.request('GET', `/api/v1/resolve?${new URLSearchParams({ kind, reference })}`);
  }
}

async function openSession({ url, caFile, auth }: Credentials): Promise<Session> {
  const { headers, body } = await requestJson({
    method: 'POST',
    url: `${url}/v3/auth/tokens?nocatalog`,
    body: { auth },
    caFile,
  }).catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    throw new ApiError(`Cannot sign in: ${error.message}`, error.status);
  });
  const token = headers['x-subject-token'];
  if (typeof token !== 'string') throw new Error(`${url} gave no token. Check the address.`);
  const project = tokenReply.safeParse(body).data?.token.project;
  if (!project) {
    throw new Error('Name a project, in OS_PROJECT_NAME or as project_name in clouds.yaml.');
  }
  return { token, project };
}
