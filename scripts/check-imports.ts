// Checks the rules of .dependency-cruiser.cjs, and that no folders import each other, types included.
import { cruise, format, type ICruiseResult } from 'dependency-cruiser';
import extractOptions from 'dependency-cruiser/config-utl/extract-depcruise-options';
import extractTsConfig from 'dependency-cruiser/config-utl/extract-ts-config';
import { findFolderCycle } from './folder-cycles';

const FOLDERS = ['app', 'components', 'lib'];

const isProduct = (path: string): boolean =>
  FOLDERS.some((folder) => path.startsWith(`${folder}/`)) && !/\.test\.tsx?$/.test(path);

const options = await extractOptions('./.dependency-cruiser.cjs');
const { output } = await cruise(FOLDERS, options, undefined, {
  tsConfig: extractTsConfig('tsconfig.json'),
});
const result = output as ICruiseResult;
const report = await format(result, { outputType: 'err-long' });
console.log(report.output);

const cycle = findFolderCycle(
  result.modules
    .flatMap(({ source, dependencies }) =>
      dependencies.map(({ resolved }) => ({ from: source, to: resolved })),
    )
    .filter(({ from, to }) => isProduct(from) && isProduct(to)),
);
if (cycle.length > 0) console.error('These imports make a cycle between files or folders:');
for (const { from, to } of cycle) console.error(`  ${from} → ${to}`);
process.exitCode = report.exitCode || cycle.length;
