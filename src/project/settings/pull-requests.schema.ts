import Type from 'typebox';
import { section } from '../../core/schema/define.ts';

export const pullRequestFields = {
  'pull-requests': section(
    {
      'drafts-sweep': Type.Boolean({ default: true, description: 'A labelled draft is swept' }),
      'sweep-on-merge': Type.Boolean({
        default: true,
        description: 'A push to the default branch that reuses no results is swept',
      }),
    },
    'How pull requests start sweeps',
  ),
};
