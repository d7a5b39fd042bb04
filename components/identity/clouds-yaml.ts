export function cloudsYaml(origin: string, credential: { id: string; secret: string }): string {
  // A JSON string is a YAML string, and keeps a secret of digits from being read as a number.
  const quote = JSON.stringify;
  return [
    'clouds:',
    '  portcullis:',
    '    auth_type: v3applicationcredential',
    '    auth:',
    `      auth_url: ${quote(`${origin}/v3`)}`,
    `      application_credential_id: ${quote(credential.id)}`,
    `      application_credential_secret: ${quote(credential.secret)}`,
    '',
  ].join('\n');
}
