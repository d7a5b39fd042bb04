const PURE = '^lib/(policy|compile|binding|balancers|formats)/';
const USE_CASES = 'model|resources|traffic|analysis|activity|transfer|identity|explain|views';
const COMPILED_BY_NEXT = `^(app|components|lib/(panel|${USE_CASES}))/`;
const DATABASE_PACKAGES = 'node_modules/(pg|@types/pg|prisma|@prisma|@electric-sql)/';
const UI_PACKAGES = 'node_modules/(@types/)?(react|react-dom|next|next-auth)/';
const TESTS = '\\.test\\.tsx?$';

/** From the top. Cycles within a layer are found by scripts/check-imports.ts. */
const LAYERS = [
  'cli|demo|doctor',
  'server',
  'panel|api',
  'views',
  'explain|identity',
  'runtime',
  'backends|transfer',
  'write',
  'activity',
  'analysis',
  'traffic',
  'resources',
  'model',
  'db|auth',
];

/** A rule for the product's code. Tests may import what they like. */
function forbid(name, comment, from, to) {
  return { name, comment, severity: 'error', from: { path: from, pathNot: TESTS }, to };
}

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('resolvable', 'A rule cannot judge an import that leads nowhere.', '', {
      couldNotResolve: true,
    }),
    forbid('pure-imports-pure', 'The browser runs the pure folders too.', PURE, {
      path: ['^(app|components|lib)/', DATABASE_PACKAGES, UI_PACKAGES, 'node_modules/(pino|hono)/'],
      pathNot: PURE,
    }),
    forbid('pure-has-no-io', 'The browser runs the pure folders too.', PURE, {
      dependencyTypes: ['core'],
    }),
    forbid('standalone', 'These know nothing of the product.', '^lib/(ovsdb|lab)/', {
      path: ['^(app|components|lib)/', DATABASE_PACKAGES, UI_PACKAGES],
      pathNot: ['^lib/$1/', '^lib/(package-root|helper-programs)\\.ts$'],
    }),
    forbid('ui-knows-no-domain', 'Primitives take all they show as props.', '^components/ui/', {
      path: '^(app|components|lib)/',
      // A table's query in the URL, and the wording of a time, are the same for every resource.
      pathNot: ['^components/ui/', '^lib/(model/table-query|formats/relative-time)\\.ts$'],
    }),
    forbid(
      'next-gets-only-types',
      'Next must not bundle pg or Prisma. Reach them through the runtime.',
      COMPILED_BY_NEXT,
      {
        path: ['^lib/(db|backends|write|server)/', DATABASE_PACKAGES],
        pathNot: '^lib/db/(query|sql-state)[.]ts$',
        dependencyTypesNot: ['type-only'],
      },
    ),
    ...LAYERS.slice(1).map((layer, at) =>
      forbid('imports-point-down', 'See the layout in docs/architecture.md.', `^lib/(${layer})/`, {
        path: ['^(app|components)/', `^lib/(${LAYERS.slice(0, at + 1).join('|')})/`],
      }),
    ),
    forbid('agent-has-no-database', 'The agent runs on hosts that have none.', '^lib/agent/', {
      path: ['^lib/db/', DATABASE_PACKAGES],
      reachable: true,
    }),
    forbid('product-ships-alone', 'Tests and scripts are not shipped.', '^(app|components|lib)/', {
      path: ['^(e2e|scripts|bench)/', TESTS],
    }),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '^lib/db/generated/'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
