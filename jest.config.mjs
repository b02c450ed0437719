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
  // One more than two cores, since the tests on Slurm mostly wait.
  maxWorkers: 3,
  // A large worker is slow to start programs, which is most of what the tests do.
  workerIdleMemoryLimit: '300MB',
};
