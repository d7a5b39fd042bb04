import type { FieldPath } from '@/lib/formats/documents';

/** A field of a manifest. */
export interface Place {
  /** Such as `Ingress shop/web`. */
  readonly manifest: string;
  readonly path: FieldPath;
}

/** Something to tell the user that does not stop the apply. */
export interface Notice extends Place {
  readonly message: string;
}

/** Stops the apply. Whoever catches it knows the file and line, if the manifest has any. */
export class Fault extends Error {
  override readonly name = 'Fault';

  constructor(
    readonly place: Place,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(place: Place, message: string): never {
  throw new Fault(place, message);
}

/** Kubernetes lets a reference outlive what it names. A refusal would hold back every other change. */
export function dangling(place: Place, cause: string): Notice {
  return { ...place, message: `${cause}, so no port is opened for it` };
}

export function within({ manifest, path }: Place, ...steps: FieldPath): Place {
  return { manifest, path: [...path, ...steps] };
}
