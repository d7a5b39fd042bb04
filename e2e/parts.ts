// `npm test` runs the quick part of the tests here, and `npm run test:long` the rest. Each list has the
// exceptions, so every file is in exactly one part.

/** Faults, scale, upgrades, and whatever restarts servers or drives other people's programs. */
export const LONG_SYSTEM_TESTS = [
  'e2e/{backup,chassis,cluster,differential,faults,limits,load,permissions,upgrade}/**/*.test.ts',
  'e2e/activity/random-undo.test.ts',
  'e2e/adoption/{owners-*,taps,withdrawal,matches}.test.ts',
  'e2e/api/{openstack-cli,stock-clients}.test.ts',
  'e2e/balancers/{cli,scale}.test.ts',
  'e2e/binding/{packets,promise}.test.ts',
  'e2e/cli/{demo,serve}.test.ts',
  'e2e/cost/{budget,estimate,large-groups}.test.ts',
  'e2e/enforcement/{closed-connections,departed-chassis,epoch,renumbering,starting-controller}.test.ts',
  'e2e/flows/{closed-bridge,commands,reconcile}.test.ts',
  'e2e/guardrails/concurrent.test.ts',
  'e2e/hosts/{director,full-disk,unguarded}.test.ts',
  'e2e/identity/{oidc,openstack,recovery}.test.ts',
  'e2e/impact/{many-combinations,random-writes}.test.ts',
  'e2e/import/{limits,round-trip}.test.ts',
  'e2e/lab/*.test.ts',
  'e2e/operating/{failures,logs,shutdown}.test.ts',
  'e2e/operator/{ovn*,chassis,bridges*,rack*,cli}.test.ts',
  'e2e/traffic/{adopted,recording}.test.ts',
  'e2e/storage/{embedded,full-disk,outage}.test.ts',
];

/** The panel's main job. Its other pages, and the installed package, are in the long part. */
export const QUICK_BROWSER_TESTS = [
  'e2e/browser/{main-job,port-groups,rule-editor,security-groups}.spec.ts',
];

export type Part = 'quick' | 'long';

/** Without TEST_PART, as when a file is run by its name, both parts count. */
export function chosenPart(): Part | undefined {
  const part = process.env.TEST_PART;
  if (part === undefined || part === 'quick' || part === 'long') return part;
  throw new Error(`TEST_PART must be "quick" or "long", not "${part}".`);
}
