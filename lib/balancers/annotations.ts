import { quoted } from '@/lib/policy/parsed';
import { formatPrefix, networkOf, parsePrefix } from '@/lib/policy/prefix';

import { meantBy } from './annotation-names';
import { type Place, refuse } from './fault';
import { type Ingress, placeIn, type Service } from './kinds';

/** A value, and where it was written. */
export interface Stated<Value> extends Place {
  readonly value: Value;
}

export type Annotated = Ingress | Service;

export function textOf(manifest: Annotated, name: string): Stated<string> | undefined {
  const value = manifest.metadata.annotations[name]?.trim();
  const place = placeIn(manifest, 'metadata', 'annotations', name);
  return value === undefined ? undefined : { ...place, value };
}

/** A list without entries counts as unset. */
export function listOf(manifest: Annotated, name: string): Stated<string[]> | undefined {
  const text = textOf(manifest, name);
  const value = (text?.value.split(',') ?? []).map((entry) => entry.trim()).filter(Boolean);
  return text && value.length > 0 ? { ...text, value } : undefined;
}

export function flagOf(manifest: Annotated, name: string): Stated<boolean> | undefined {
  const text = textOf(manifest, name);
  if (!text) return undefined;
  if (/^(1|t|T|true|TRUE|True)$/.test(text.value)) return { ...text, value: true };
  if (/^(0|f|F|false|FALSE|False)$/.test(text.value)) return { ...text, value: false };
  return refuse(text, `must be true or false, not ${quoted(text.value)}`);
}

export function choiceOf<const Choice extends string>(
  manifest: Annotated,
  name: string,
  choices: readonly Choice[],
): Stated<Choice> | undefined {
  const text = textOf(manifest, name);
  if (!text) return undefined;
  const value = choices.find((choice) => choice === text.value);
  if (value) return { ...text, value };
  return refuse(text, `must be ${choices.join(' or ')}, not ${quoted(text.value)}`);
}

export function jsonOf(text: Stated<string>, reviver?: Parameters<JSON['parse']>[1]): unknown {
  try {
    return JSON.parse(text.value, reviver);
  } catch {
    return refuse(text, `${quoted(text.value)} is not valid JSON`);
  }
}

/** Prefixes or prefix lists. */
export function sourcesOf(manifest: Annotated, name: string): Stated<string[]> | undefined {
  const [text, list] = [textOf(manifest, name), listOf(manifest, name)];
  // Most likely a template's variable was not set. Unset would mean everyone.
  if (text && !list) refuse(text, 'is empty; list the sources, or leave the annotation out');
  return list;
}

export function cidrsOf(manifest: Annotated, name: string): Stated<string[]> | undefined {
  const list = sourcesOf(manifest, name);
  return list && asCidrs(list);
}

/** Sorted and without host bits, so that equal sets are equal lists. */
export function asCidrs(list: Stated<string[]>): Stated<string[]> {
  const cidrs = list.value.map((text) => cidrAt(list, text));
  return { ...list, value: [...new Set(cidrs)].sort() };
}

export function cidrAt(place: Place, text: string): string {
  const prefix = text.includes('/') ? parsePrefix(text.trim()) : undefined;
  if (!prefix) refuse(place, `${quoted(text)} is not a CIDR such as 192.0.2.0/24`);
  return formatPrefix(networkOf(prefix));
}

export function refuseMisspelt(manifest: Annotated): void {
  for (const key of Object.keys(manifest.metadata.annotations)) {
    const meant = meantBy(key);
    if (meant) refuse(placeIn(manifest, 'metadata', 'annotations', key), `did you mean ${meant}?`);
  }
}

/** The one value that the members of an ingress group state. A silent member never conflicts. */
export function agreed<Value>(
  statements: readonly (Stated<Value> | undefined)[],
  conflict = 'the members of the ingress group disagree',
): Stated<Value> | undefined {
  const [first, ...others] = statements.filter((each) => each !== undefined);
  const dissent = others.find(({ value }) => String(value) !== String(first?.value));
  if (!first || !dissent) return first;
  const [own, other] = [dissent, first].map(({ value }) => quoted(String(value)));
  return refuse(dissent, `${conflict}: ${own} here, ${other} in ${first.manifest}`);
}
