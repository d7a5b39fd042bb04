export interface Problem {
  file: string;
  line: number;
  /** As in `spec.acl.ingress[0].ports`. Empty when the fault is in the file's syntax. */
  field: string;
  message: string;
}

const PROBLEMS_SHOWN = 20;

/** `file:line: field: cause` */
export function describeProblem({ file, line, field, message }: Problem): string {
  return `${file}:${line}: ${field && `${field}: `}${message}`;
}

/** A refusal of manifests. Its message has one line for each problem. */
export class ManifestError extends Error {
  override readonly name = 'ManifestError';
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const shown = problems.slice(0, PROBLEMS_SHOWN);
    const rest = problems.length - shown.length;
    super([...shown.map(describeProblem), ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n'));
    this.problems = shown;
  }
}

export function syntaxError(file: string, line: number, message: string): ManifestError {
  return new ManifestError([{ file, line, field: '', message }]);
}
