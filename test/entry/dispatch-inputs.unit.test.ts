import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { Failure } from '../../src/core/failures.ts';
import { dispatchRequest } from '../../src/entry/dispatch-inputs.ts';
import { ROOT } from '../support/repo.ts';

const workflow = parse(readFileSync(path.join(ROOT, 'workflows/e2e-tests.yml'), 'utf8'));

test('any values for the inputs of e2e-tests.yml are read or refused, and never crash', () => {
  const names = Object.keys(workflow.on.workflow_dispatch.inputs);
  fc.assert(
    fc.property(
      fc.dictionary(fc.constantFrom(...names), fc.oneof(fc.string(), fc.jsonValue()), { maxKeys: 3 }),
      (inputs) => {
        let outcome;
        try {
          outcome = dispatchRequest(inputs).title;
        } catch (error) {
          outcome = error instanceof Failure ? error.message : error;
        }
        expect(outcome).toMatch(/\S/);
      },
    ),
  );
});
