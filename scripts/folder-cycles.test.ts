import { expect, test } from 'vitest';
import { findFolderCycle } from './folder-cycles';

const importsOf = (...lines: string[]) =>
  lines.map((line) => line.split(' ')).map(([from, to]) => ({ from, to }));

test.each([
  ['two folders, by different files', ['l/a/1.ts l/b/1.ts', 'l/b/2.ts l/a/2.ts']],
  ['three folders', ['l/a/1.ts l/b/1.ts', 'l/b/2.ts l/c/d/1.ts', 'l/c/2.ts l/a/2.ts']],
  ['a folder and a file beside it', ['l/a.ts l/b/1.ts', 'l/b/2.ts l/a.ts']],
  ['two files', ['l/a.ts l/b.ts', 'l/b.ts l/a.ts']],
])('finds a cycle between %s', (_, lines) => {
  const imports = importsOf(...lines);
  expect(findFolderCycle([...importsOf('l/z/1.ts l/y.ts'), ...imports])).toEqual(imports);
});

test('leaves out the way to a cycle', () => {
  const imports = importsOf('a/1.ts b/1.ts', 'b/1.ts c/1.ts', 'c/2.ts b/2.ts');
  expect(findFolderCycle(imports)).toEqual(imports.slice(1));
});

test('finds none where two ways lead to one folder', () => {
  const imports = importsOf('a/1.ts b/1.ts', 'a/1.ts c/1.ts', 'b/1.ts d/1.ts', 'c/1.ts d/2.ts');
  expect(findFolderCycle(imports)).toEqual([]);
});
