import Type from 'typebox';
import { section } from '../../core/schema/define.ts';

export const workflowFields = {
  checkout: section(
    {
      submodules: Type.Boolean({
        default: true,
        description: 'With its submodules, at any depth. Private ones need the secret SWEEPGATE_CHECKOUT_TOKEN',
      }),
      lfs: Type.Boolean({ default: false, description: 'With its Git LFS files; the runners then need `git-lfs`' }),
    },
    'How a job checks out the measured commit',
  ),
  'secret-names': Type.Record(
    Type.String(),
    Type.String({ pattern: '^([A-Za-z_]\\w*)?$', description: "A secret's name: letters, digits and `_`" }),
    {
      default: {},
      description:
        "By a secret's name here: its name on GitHub, where that differs. `init` writes it into the workflows. For one of `launch.secrets`, `''` leaves it to the runner's environment",
    },
  ),
};
