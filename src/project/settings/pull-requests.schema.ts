import Type from 'typebox';
import { flag, mapOf, Name, nameList, section } from '../../core/schema/define.ts';

export const pullRequestFields = {
  'pull-requests': section(
    {
      'drafts-sweep': flag('A labelled draft is swept', true),
      'carry-over': flag(
        "A push runs only the jobs that changed or did not pass, and takes the other results from the pull request's last sweep",
      ),
      'dispatch-sweeps': flag(
        "A labelled sweep runs the default branch's workflows, so that a runner group can be limited to them",
      ),
      'sweep-on-merge': flag('A push to the default branch that reuses no results is swept', true),
    },
    'How pull requests start sweeps',
  ),
  'reuse-paths': nameList(
    'Files beside the launcher that affect all results, as .gitignore patterns from the project root. A change to one is a warning, reruns jobs on resume, and is a gap for reuse',
  ),
  ingest: section(
    {
      repository: Type.Optional(
        Type.String({ pattern: '^[\\w.-]+/[\\w.-]+$', description: 'OWNER/NAME of the repository that receives it' }),
      ),
      payload: Type.Record(Type.String(), Type.String(), {
        default: {},
        maxProperties: 8,
        description: 'More fields for `client_payload`, which GitHub limits to ten',
      }),
    },
    "The repository_dispatch that announces the default branch's results",
  ),
  'sign-off': section(
    {
      teams: mapOf(
        Type.Array(Name),
        'The logins behind a team or an e-mail address in CODEOWNERS, such as `acme/gpu: [login]`',
      ),
    },
    "The code owners' sign-off",
  ),
};
