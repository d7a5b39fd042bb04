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

export function within({ manifest, path }: Place, ...steps: FieldPath): Place {
  return { manifest, path: [...path, ...steps] };
}
