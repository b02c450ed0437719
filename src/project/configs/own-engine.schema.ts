// The fields with which a team describes its own engine and its own parameters.
import Type, { type Static, type TUnsafe } from 'typebox';
import { fields } from '../../core/schema/define.ts';

export type ParamValue = string | number | boolean;

const scalar = {
  type: ['string', 'number', 'boolean'],
  pattern: '^[^\\x00]*$',
  description: 'Text, a number, true or false. Put JSON in single quotes',
};

/** As a row has them. */
export const Params = Type.Record(Type.String(), Type.Unsafe<ParamValue>(scalar));
export type Params = Static<typeof Params>;

/** As a config or an entry has them. */
export const ParamAxes = Type.Record(
  Type.String(),
  Type.Unsafe<ParamValue | ParamValue[]>({
    ...scalar,
    type: [...scalar.type, 'array'],
    items: scalar,
    minItems: 1,
    description: 'Text, a number, true or false, or a list of those to sweep. Put JSON in single quotes',
  }),
);

const CLIENT_NAMES = ['vllm', 'sglang', 'aiperf', 'guidellm'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

const command = (description: string): TUnsafe<string> =>
  Type.Unsafe({ type: 'string', pattern: '^\\s*[^\\s\\x00][^\\x00]*$', description });

export const Serve = fields(
  {
    command: command('Shell text that starts the server on $PORT, in the foreground'),
    ready: Type.String({
      pattern: '^/\\S*$',
      default: '/health',
      description: 'A path, from `/`, that answers without an error once the server is ready',
    }),
    'ready-minutes': Type.Optional(
      Type.Number({
        exclusiveMinimum: 0,
        maximum: 10_080,
        description: 'The time that it has to become ready; by default 30 minutes',
      }),
    ),
    detached: Type.Optional(
      Type.Boolean({ description: 'The server is no child of the command, as with `docker run`' }),
    ),
    client: Type.Unsafe<ClientName | { command: string }>({
      ...fields({ command: command('Shell text that measures at $CONC and writes $RESULT_FILE') }),
      type: ['string', 'object'],
      pattern: `^(${CLIENT_NAMES.join('|')})$`,
      description: `One of ${CLIENT_NAMES.join(', ')}, or { command: ... }`,
    }),
  },
  { description: 'Lets sweepgate start and measure the server, in place of a launcher' },
);
export type Serve = Static<typeof Serve>;

export const Reference = Type.Unsafe<string | Params>({
  ...Params,
  type: ['string', 'object'],
  minLength: 1,
  description: "What the report compares this config's points with: another config's key, or { name: value }",
});
