import { ANYONE, page, route, SIGNED_IN, WRITERS } from '../table';

const file = (remote: string) => ({
  name: 'imported',
  security_group_rules: [{ direction: 'ingress', protocol: 'tcp', remote_group_id: remote }],
});

const manifest = (addressGroup: string) =>
  JSON.stringify({
    apiVersion: 'portcullis/v1',
    kind: 'SecurityGroup',
    metadata: { name: crypto.randomUUID() },
    spec: { ingress: [{ protocol: 'any', addressGroup }] },
  });

export const rows = [
  route('POST /api/v1/import', WRITERS, ({ home }) => ({ body: file(home.has.security_group.id) })),
  route('GET /api/v1/import/template', SIGNED_IN),
  ['yaml', 'csv'].map((format) =>
    route('GET /api/v1/export', SIGNED_IN, () => ({ query: `format=${format}` })),
  ),
  route('GET /api/v1/schemas/:file', ANYONE, () => ({ file: 'manifest.json' })),
  ['apply', 'diff'].map((verb) =>
    route(`POST /api/v1/${verb}`, ['member'], ({ home }) => ({
      body: { files: [{ name: 'a.json', content: manifest(home.has.address_group.id) }] },
    })),
  ),
  page('/import', SIGNED_IN),
];
