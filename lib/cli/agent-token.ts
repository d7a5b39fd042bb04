import { readFile } from 'node:fs/promises';

const VARIABLE = 'PORTCULLIS_AGENT_TOKEN';

/** Never a flag's value, which every user of the host could read in the process list. */
export async function readAgentToken(file: string | undefined): Promise<string> {
  const given = file ? await readTokenFile(file) : process.env[VARIABLE];
  if (given === undefined)
    throw new Error(`Give the host's token with --token-file or ${VARIABLE}.`);
  // A token is hex, so this also takes what editors add: a byte order mark, line ends, UTF-16's zeros.
  const token = given.replace(/[\s\0\uFFFD]/g, '');
  if (/^[\da-f]{64}$/.test(token)) return token;
  throw new Error(`${file ?? VARIABLE} must hold the host's token alone: 64 hexadecimal digits.`);
}

function readTokenFile(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(({ message }: Error) => {
    throw new Error(`Cannot read the token: ${message}`);
  });
}
