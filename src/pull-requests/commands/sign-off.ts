import { SIGN_OFF_PHRASE, signOffIn } from '../comment/parse.ts';
import { isRecorded, sign } from '../sign-off/signatures.ts';
import { verifySignOff } from '../sign-off/verify.ts';
import type { CommentCommand } from './command.ts';

export const signOffCommand: CommentCommand = {
  linesIn: (body) => [signOffIn(body) ?? []].flat().map((argument) => ({ word: SIGN_OFF_PHRASE, argument })),
  run: ({ github }, { pull, comment, event }) => sign(github, pull, comment, event.sender),
  update: (context, pull) => verifySignOff(context, pull).then(() => true),
  async confirm(context, { pull, comment, event }) {
    // A slow writer can overwrite a section after it was read back, and no later run would know of this sign-off.
    if (await isRecorded(context.github, pull, comment)) return;
    await sign(context.github, pull, comment, event.sender);
    await verifySignOff(context, pull);
  },
};
