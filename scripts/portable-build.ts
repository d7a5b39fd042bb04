import { readFileSync, writeFileSync } from 'node:fs';

/** What Turbopack itself writes for the project's folder. Nothing is read from there. */
const NO_FOLDER = '/ROOT';

/** Takes out of Next's build what belongs to one installation, or to the machine that built it. */
export function makePortable(): void {
  // Each installation gives its own at start: see lib/server/panel.ts.
  const { encryptionKey } = readJson('server/server-reference-manifest.json');
  for (const ending of ['js', 'json']) {
    replaceIn(`server/server-reference-manifest.${ending}`, `${encryptionKey}`, '');
    replaceIn(`required-server-files.${ending}`, JSON.stringify(process.cwd()), `"${NO_FOLDER}"`);
  }
  // Whoever knows these can turn draft mode on, and have pages made anew. The panel uses neither,
  // and Next has no setting for them. No header or cookie equals `false`.
  for (const key of Object.values(readJson('server/preview-props.json'))) {
    replaceIn('server/preview-props.json', `"${key}"`, 'false');
    replaceIn('prerender-manifest.json', `"${key}"`, 'false');
  }
}

function readJson(file: string): Record<string, string> {
  return JSON.parse(readFileSync(`.next/${file}`, 'utf8'));
}

function replaceIn(file: string, old: string, replacement: string): void {
  const text = readFileSync(`.next/${file}`, 'utf8');
  if (!text.includes(old)) {
    throw new Error(`Next writes .next/${file} in a new way. Adapt scripts/portable-build.ts.`);
  }
  writeFileSync(`.next/${file}`, text.replaceAll(old, replacement));
}
