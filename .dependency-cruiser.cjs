const PURE = '^lib/(policy|compile|binding|balancers|formats)/';
const COMPILED_BY_NEXT = '^(app|components|lib/(model|services))/';
const DATABASE_PACKAGES = 'node_modules/(pg|@types/pg|prisma|@prisma|@electric-sql)/';
const UI_PACKAGES = 'node_modules/(@types/)?(react|react-dom|next|next-auth)/';
const TESTS = '\\.test\\.tsx?$';

/** A rule for the product's code. Tests may import what they like. */
function forbid(name, comment, from, to) {
  return { name, comment, severity: 'error', from: { path: from, pathNot: TESTS }, to };
}

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('no-cycles', 'Imports point one way; only types may point back.', '', {
      circular: true,
      viaOnly: { dependencyTypesNot: ['type-only'] },
    }),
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
      // The table's query in the URL (filter, sort, page) is the same for every resource.
      pathNot: ['^components/ui/', '^lib/services/views/table-query\\.ts$'],
    }),
    forbid(
      'next-gets-only-types',
      'Next must not bundle pg or Prisma. Reach them through the runtime.',
      COMPILED_BY_NEXT,
      {
        path: ['^lib/(db|enforce|server)/', DATABASE_PACKAGES],
        pathNot: '^lib/db/(query|sql-state)[.]ts$',
        dependencyTypesNot: ['type-only'],
      },
    ),
    forbid('lib-below-pages', 'Pages use lib, never the reverse.', '^lib/', {
      path: '^(app|components)/',
    }),
    forbid(
      'use-cases-below-entries',
      'The API and the CLI call the use cases, never the reverse.',
      '^lib/(services|enforce|db)/',
      { path: '^lib/(api|cli)/' },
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
