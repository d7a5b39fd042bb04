import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { Caller } from '../permissions/caller';
import { ACTIONS } from '../permissions/surface';
import { spawnCli } from '../support/cli';
import { Client, PASSWORD, type Reply } from '../support/client';

export interface Answer {
  passed: boolean;
  text: string;
}

export type Ways = Awaited<ReturnType<typeof waysInto>>;

export async function answerOf(reply: Promise<Reply>): Promise<Answer> {
  const { status, body } = await reply;
  if (status >= 500) throw new Error(JSON.stringify(body));
  return { passed: status < 300, text: body.NeutronError?.message ?? '' };
}

/** A member without quotas, who comes through HTTP, a server action or the command. */
export async function waysInto(url: string, folder: string) {
  const admin = await Client.signIn(url, 'admin', 'admin');
  const member = await admin.addAccount();
  await admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota: { security_group: -1 } });
  const cookie = await new Caller('member', member).session();

  async function send(address: string, headers: object, content: string, chunked?: 'chunked') {
    // A stream has no Content-Length.
    const body = chunked ? new Blob([content]).stream() : content;
    const request = { method: 'POST', headers: { ...headers }, body, duplex: 'half' };
    const response = await fetch(url + address, request);
    const text = await response.text();
    if (response.status >= 500) throw new Error(text);
    return { passed: response.ok, text };
  }

  return {
    admin,
    member,
    post: (address: string, content: string, chunked?: 'chunked') =>
      send(address, { 'x-auth-token': member.token }, content, chunked),

    async createPortGroup(body: object, bytes = 0, chunked?: 'chunked'): Promise<Answer> {
      const { projectId, userId } = member.account;
      const args = JSON.stringify([body, { projectId, userId }]).padEnd(bytes);
      const { id, page } = ACTIONS.find(({ name }) => name === 'createPortGroupAction')!;
      const headers = { 'next-action': id, 'content-type': 'text/plain', origin: url, cookie };
      const { text } = await send(
        page.replace('[project]', member.projectId),
        headers,
        args,
        chunked,
      );
      return { passed: text.includes('{"ok":true'), text };
    },

    /** The file's name goes last. */
    async cli(args: string[], content: string): Promise<Answer> {
      const file = path.join(folder, 'file');
      await writeFile(file, content);
      const { code, output } = await spawnCli([...args, file], {
        OS_AUTH_URL: url,
        OS_USERNAME: member.account.userName,
        OS_PROJECT_NAME: member.account.projectName,
        OS_PASSWORD: PASSWORD,
      }).exited;
      return { passed: code === 0, text: output };
    },
  };
}
