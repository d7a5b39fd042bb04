import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig([
  globalIgnores([
    '.next',
    '.portcullis',
    'dist',
    'lib/db/generated',
    'next-env.d.ts',
    'playwright-report',
    'test-results',
  ]),
  { files: ['{app,components}/**'], extends: [next] },
  {
    // These would make a link or a call that does not name the page's project.
    files: ['{app,components,lib/panel}/**'],
    ignores: [
      'components/ui/{link,navigation}.tsx',
      'components/ui/use-href.ts',
      'lib/panel/{load-page,session}.ts',
      // These lead to the sign-in page, or choose a project.
      'app/[(]entry[)]/**',
      'lib/panel/actions/sign-in.ts',
    ],
    rules: {
      'no-restricted-imports': [
        'error',
        { name: 'next/link', message: 'Use components/ui/link.' },
        { name: 'next/form', message: 'Use components/ui/navigation.' },
        {
          name: 'next/navigation',
          importNames: ['useRouter', 'usePathname', 'redirect', 'permanentRedirect'],
          message: 'Use components/ui/navigation, or redirectInProject.',
        },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: String.raw`:matches(Literal[value=/^\Wapi\Wv1/], TemplateElement[value.raw=/^\Wapi\Wv1/])`,
          message: 'Use apiUrl.',
        },
        {
          selector:
            String.raw`JSXOpeningElement[name.name='a'] > ` +
            String.raw`JSXAttribute[name.name='href']:not([value.value=/^#/], [value.expression.callee.name='apiUrl'])`,
          message: 'Use components/ui/link.',
        },
      ],
    },
  },
  {
    files: ['lib/**'],
    ignores: ['lib/db/**', '**/*.test.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['$queryRaw', '$queryRawUnsafe', '$executeRaw', '$executeRawUnsafe'].map((property) => ({
          property,
          message: 'Use Prisma or Kysely, which the compiler checks against the schema.',
        })),
      ],
    },
  },
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{app,components,lib,scripts,bench}/**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    languageOptions: { parserOptions: { project: './tsconfig.source.json' } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
]);
