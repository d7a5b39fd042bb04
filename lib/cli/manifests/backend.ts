import type { ShutTap } from '@/lib/agent';
import type { PortSecuritySpec } from '@/lib/formats/port-security';
import type { Applied } from '@/lib/model/schemas/manifests';

import type { ManifestFile } from '../read-files';

/** An object as `get` and `describe` show it. In JSON and YAML it is a manifest with a status. */
export interface ShownObject {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  /** Objects that the server compiled for an interface have no TAP's name, and maybe no policy. */
  spec: Partial<PortSecuritySpec> & { bridge: string };
  status: {
    state: string;
    reason: string | null;
    tap: string | null;
    cookie: string | null;
    flowCount: number | null;
    /** Who wrote it, such as `local` or `server`. */
    origin?: string;
    host?: string;
  };
}

export interface ApplyReport {
  objects: { kind?: string; name: string; change: Applied['result'] }[];
  /** Sentences about what was applied but is not plainly enforced. */
  warnings: string[];
  /** With `--wait`: rejects unless the switches confirm it all in time. */
  confirm?(): Promise<unknown>;
}

/** Where the manifest commands act: on this host, or through a server. */
export interface Backend {
  /** All or none. Rejects with a `ManifestError` where it can name the line. */
  apply(files: readonly ManifestFile[]): Promise<ApplyReport>;
  list(): Promise<{ objects: ShownObject[]; warnings: string[] }>;
  /** All or none. Gives sentences about what the switch has yet to let go of. */
  delete(names: readonly string[]): Promise<string[]>;
  /** Resolves once the switch passes its traffic. */
  release(tap: string): Promise<void>;
  close(): Promise<void>;
}

export function shutTapWarning({ tap, bridge }: ShutTap): string {
  return `${tap} on ${bridge} has no guard, and is kept shut. Bind or adopt it, or let it pass unfiltered with "portcullis release".`;
}
