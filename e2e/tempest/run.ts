import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import path from 'node:path';

import { startLab } from '@/lib/lab';

import { temporaryFolder } from '../support/cli';
import { ovnOf, startTestServer } from '../support/server';
import { prepareWorkspace } from './workspace';

const MODULES = [
  'tempest.api.network.test_security_groups',
  'tempest.api.network.test_security_groups_negative',
  'tempest.api.network.test_ports',
  'tempest.api.network.test_allowed_address_pair',
  'neutron_tempest_plugin.api.test_security_groups',
  'neutron_tempest_plugin.api.test_security_groups_negative',
  'neutron_tempest_plugin.api.test_address_groups',
];

const MUST_PASS = 148;
const NEED_ROUTERS = ['PortsTestJSON', 'PortsIpV6TestJSON'].map(
  (testClass) => `tempest.api.network.test_ports.${testClass}.test_port_list_filter_by_router_id`,
);

interface Outcome {
  name: string;
  state: 'passed' | 'failed' | 'skipped' | 'not run';
  detail: string;
}

async function runAgainstLab(dir: string) {
  const lab = await startLab();
  try {
    const server = await startTestServer({ ovn: ovnOf(lab) });
    try {
      await prepareWorkspace(dir, server.admin);
      return await runTempest(dir);
    } finally {
      await server.stop();
    }
  } finally {
    await lab.stop();
  }
}

async function runTempest(dir: string): Promise<Outcome[]> {
  const outcomesFile = path.join(dir, 'outcomes.json');
  const driver = path.join(import.meta.dirname, 'driver.py');
  // Debian's packages are installed for this interpreter, whichever one PATH finds.
  const python = spawn('/usr/bin/python3', ['-W', 'ignore', driver, outcomesFile, ...MODULES], {
    cwd: dir,
    env: { ...process.env, TEMPEST_CONFIG_DIR: dir, no_proxy: '127.0.0.1' },
    stdio: 'inherit',
  });
  const [code] = await once(python, 'close');
  if (code !== 0) throw new Error('Tempest did not run. Are it and its Neutron plugin installed?');

  const outcomes: Record<string, Outcome> = JSON.parse(await readFile(outcomesFile, 'utf8'));
  return Object.entries(outcomes).map(([id, outcome]) => ({
    ...outcome,
    name: id.replace(/\[.*/, ''),
  }));
}

/** Prints the verdict, and says whether the run was as it must be. */
function report(outcomes: Outcome[], dir: string) {
  const counted = outcomes.filter(({ name }) => !NEED_ROUTERS.includes(name));
  const failed = counted.filter(({ state }) => state !== 'passed');
  const refused = outcomes.filter(
    ({ name, detail }) => NEED_ROUTERS.includes(name) && /create_router[^]*NotFound/.test(detail),
  );
  const passed = counted.length - failed.length;
  const isRight =
    passed === MUST_PASS && failed.length === 0 && refused.length === NEED_ROUTERS.length;

  for (const { name, state, detail } of failed) console.log(`\n${state}: ${name}\n${detail}`);
  console.log(`\nNot counted: ${refused.length} tests that fail for want of routers.`);
  if (!isRight) {
    console.log(`Expected ${NEED_ROUTERS.length} of those, and ${MUST_PASS} to pass.`);
    console.log(`Every request is in ${dir}/tempest.log.`);
  }
  console.log(`${passed} passed, ${failed.length} failed`);
  return isRight;
}

const { dir, remove } = await temporaryFolder();
if (report(await runAgainstLab(dir), dir)) await remove();
else process.exitCode = 1;
