// Every test file loads its modules anew, and typebox has 700 of them. Joining them makes each file start sooner.
const TYPEBOX = 'typebox/build/index\\.mjs$';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', parser: { syntax: 'typescript' } } }],
    [TYPEBOX]: '<rootDir>/test/support/single-module-transform.mjs',
  },
  transformIgnorePatterns: [`/node_modules/(?!${TYPEBOX})`],
  setupFilesAfterEnv: ['<rootDir>/test/support/setup.ts'],
  testTimeout: 120_000,
  maxWorkers: 2,
};
