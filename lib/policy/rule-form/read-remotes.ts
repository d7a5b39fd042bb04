import type { FarEnd } from '../describe-rule';
import { quoted } from '../parsed';
import {
  type Family,
  formatPrefix,
  hasHostBits,
  hostPrefix,
  networkOf,
  parsePrefix,
  type Prefix,
} from '../prefix';
import { problem, type Reading, type Remark, type RuleForm, understood } from './form';

export type FarEnds = readonly [FarEnd, ...FarEnd[]];

const MAX_PREFIXES = 200;
const WORDS_FOR_ANYWHERE = /^(any|anywhere|all|\*)$/i;

/** One far end for each rule that the form will make. */
export function readRemotes(form: RuleForm): Reading<FarEnds> {
  const tokens = form.addresses.split(/[\s,;]+/).filter((token) => token !== '');
  const { remote, families } = form;
  if (remote === null) return readPrefixes(tokens);
  if (tokens.length > 0) {
    const chosen = remote.kind === 'anywhere' ? 'anywhere' : 'the group';
    return problem('addresses', `A rule takes typed addresses or ${chosen}, not both.`, [
      { label: 'Keep the addresses', patch: { remote: null } },
      { label: `Keep ${chosen}`, patch: { addresses: '' } },
    ]);
  }
  const end = (family: Family): FarEnd => ({ family, remote });
  return understood(families === 'both' ? [end(4), end(6)] : [end(families === 'IPv4' ? 4 : 6)]);
}

function readPrefixes(tokens: readonly string[]): Reading<FarEnds> {
  if (tokens.length > MAX_PREFIXES) {
    const message = `That is more than ${MAX_PREFIXES} addresses. Put them in an address group.`;
    return problem('addresses', message);
  }
  const ends = new Map<string, FarEnd>();
  const notices: Remark[] = [];
  for (const token of new Set(tokens)) {
    const prefix = parsePrefix(token);
    if (!prefix) return unreadable(token, tokens);
    if (hasHostBits(prefix)) notices.push(hostBitsNotice(token, prefix, tokens));
    const network = networkOf(prefix);
    ends.set(formatPrefix(network), {
      family: network.family,
      remote: network.length === 0 ? { kind: 'anywhere' } : { kind: 'prefix', prefix: network },
    });
  }
  const [first, ...rest] = ends.values();
  if (first) return understood([first, ...rest], notices);
  return problem(
    'addresses',
    'Enter addresses such as 192.0.2.0/24, or choose a group or anywhere.',
  );
}

function unreadable(token: string, tokens: readonly string[]): Reading<never> {
  const message = `${quoted(token)} is not an address or a prefix such as 192.0.2.0/24.`;
  if (tokens.length > 1 || !WORDS_FOR_ANYWHERE.test(token)) return problem('addresses', message);
  return problem('addresses', message, [
    { label: 'Choose anywhere', patch: { addresses: '', remote: { kind: 'anywhere' } } },
  ]);
}

function hostBitsNotice(token: string, prefix: Prefix, tokens: readonly string[]): Remark {
  const network = formatPrefix(networkOf(prefix));
  const host = formatPrefix(hostPrefix(prefix));
  const addresses = tokens.map((other) => (other === token ? host : other)).join(', ');
  return {
    field: 'addresses',
    message: `${token} means the whole of ${network}.`,
    fixes: [{ label: `Use only ${host}`, patch: { addresses } }],
  };
}
