/** Sending only these keeps a form that was open for long from undoing someone else's change. */
export function editedFields<Values extends object>(
  initial: Values,
  values: Values,
): Partial<Values> {
  const edited: Partial<Values> = {};
  for (const name in values) {
    if (values[name] !== initial[name]) edited[name] = values[name];
  }
  return edited;
}
