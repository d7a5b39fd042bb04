interface Wrapped {
  code?: string;
  name?: string;
  cause?: { originalCode?: string };
  meta?: { driverAdapterError?: unknown };
}

/** PostgreSQL's code for an error, from inside Prisma's wrappers. Without one, the error's own code. */
export function sqlStateOf(error: unknown): string | undefined {
  const { code, name, cause, meta } = (error ?? {}) as Wrapped;
  if (name === 'DriverAdapterError') return cause?.originalCode;
  return (meta && sqlStateOf(meta.driverAdapterError)) ?? code;
}
