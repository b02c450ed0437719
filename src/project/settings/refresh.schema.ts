import Type, { type TNumber } from 'typebox';
import { flag, mapOf, Name, nameList, section, Size } from '../../core/schema/define.ts';

const days = (description: string): TNumber => Type.Number({ minimum: 0, default: 7, description });

export const refreshFields = {
  'token-services': mapOf(
    Type.String({ pattern: '^[\\w.-]+(:\\d+)?$', description: 'A host name, without `https://` or a path' }),
    "By a registry's host: the other host to which your login for it may be sent. Read from the base branch",
  ),
  refresh: section(
    {
      configs: nameList('Keys or patterns of the configs that get a pull request when their image has a newer release'),
      pin: flag('Add a digest to every new image, not only where the old one had one'),
      'max-open': Type.With(Size, { default: 3, description: 'No candidate is started while this many are open' }),
      'max-repairs': Type.Integer({ minimum: 0, default: 5, description: 'Repair commits that get a smoke run' }),
      'patience-days': days('A candidate is closed when one commit has been stuck for this long'),
      'cool-down-days': days('How long after its pull request closed a candidate may return'),
      'sweep-label': Type.With(Name, {
        default: 'full-sweep-fail-fast',
        description: 'The primary label for a candidate that passes',
      }),
      'hand-off-label': Type.With(Name, {
        default: 'refresh-hand-off',
        description: 'Makes the refresh leave a pull request alone',
      }),
    },
    'The image refresh workflow',
  ),
};
