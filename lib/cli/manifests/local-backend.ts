import { existsSync } from 'node:fs';

import { type HostStatus, openHost, RefusedObjects } from '@/lib/agent';
import type { Placement } from '@/lib/agent/plan';
import { objectStatus, shutTapsOf } from '@/lib/agent/status';
import { ManifestError } from '@/lib/formats/documents';
import { API_VERSION, KIND, readPortSecurities } from '@/lib/formats/port-security';
import { hideUserData } from '@/lib/formats/port-security/instance';
import { quoted } from '@/lib/policy/parsed';

import { documentsOf } from '../read-files';
import { type Backend, type ShownObject, shutTapWarning } from './backend';

/** Acts on this host's switch itself, whether or not an agent is running. */
export function localBackend(stateDir: string): Backend {
  const host = openHost({ stateDir });
  const requireFolder = (): void => {
    if (!existsSync(stateDir)) throw new Error(`The state folder ${stateDir} does not exist.`);
  };

  return {
    async apply(files) {
      const documents = documentsOf(files);
      const manifests = readPortSecurities(documents);
      const names = manifests.map(({ metadata }) => metadata.name);
      const objects = await host.apply(manifests).catch((error: unknown) => {
        if (!(error instanceof RefusedObjects)) throw error;
        throw new ManifestError(
          error.refusals.flatMap(({ name, field, message }) => {
            const document = documents[names.indexOf(name)];
            if (!document) return [];
            const line = document.lineOf(['spec', ...field.split('.')]);
            return { file: document.file, line, field: `spec.${field}`, message };
          }),
        );
      });
      return { objects, warnings: warningsAbout(host.status(), new Set(names)) };
    },
    async list() {
      requireFolder();
      const { placements, status } = await host.compare();
      const shut = shutTapsOf(status).map(shutTapWarning);
      const disk = status.diskProblem ? [status.diskProblem] : [];
      return { objects: placements.map(show), warnings: [...disk, ...shut] };
    },
    async delete(names) {
      requireFolder();
      await host.delete(names);
      return [];
    },
    async release(tap) {
      requireFolder();
      const shut = shutTapsOf((await host.compare()).status).find((each) => each.tap === tap);
      const { error } = host.status();
      if (!shut) throw new Error(error ?? `This host keeps no TAP named ${quoted(tap)} shut.`);
      await host.delete([shut.name]);
    },
    close: () => host.close(),
  };
}

function warningsAbout({ objects, bridges }: HostStatus, names: ReadonlySet<string>): string[] {
  const applied = objects.filter(({ origin, name }) => origin === 'local' && names.has(name));
  const waiting = applied.filter(({ state }) => state === 'waiting');
  const used = new Set(applied.map(({ bridge }) => bridge));
  return [
    ...waiting.map(
      ({ name, reason }) => `${name}: ${reason} A running agent will guard it when it comes.`,
    ),
    ...bridges.flatMap(({ name, warnings }) => (used.has(name) ? warnings : [])),
  ];
}

function show(placement: Placement): ShownObject {
  const { name, notes, bridge, port, guard, instance } = placement.object;
  const { state, reason, tap, cookie, flowCount, origin } = objectStatus(placement);
  return {
    apiVersion: API_VERSION,
    kind: KIND,
    metadata: { name, ...notes },
    spec: {
      ...('tap' in port && port),
      bridge,
      ...(guard.kind === 'filter' && guard.policy),
      ...(instance && hideUserData({ instance })),
    },
    status: { state, reason, tap, cookie, flowCount, origin },
  };
}
