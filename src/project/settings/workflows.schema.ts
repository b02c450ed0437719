import Type from 'typebox';
import { flag, mapOf, section } from '../../core/schema/define.ts';

export const workflowFields = {
  checkout: section(
    {
      submodules: flag(
        'With its submodules, at any depth. Private ones need the secret SWEEPGATE_CHECKOUT_TOKEN',
        true,
      ),
      lfs: flag('With its Git LFS files; the runners then need `git-lfs`'),
    },
    'How a job checks out the measured commit',
  ),
  'secret-names': mapOf(
    Type.String({ pattern: '^([A-Za-z_]\\w*)?$', description: "A secret's name: letters, digits and `_`" }),
    "By a secret's name here: its name on GitHub, where that differs. `init` writes it into the workflows. For one of `launch.secrets`, `''` leaves it to the runner's environment",
  ),
};
