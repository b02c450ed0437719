import { SIGN_OFF_PHRASE, signOffIn } from '../comment/parse.ts';
import { isRecorded, sign } from '../sign-off/signatures.ts';
import { verifySignOff } from '../sign-off/verify.ts';
import type { CommentCommand } from './command.ts';

export const signOffCommand: CommentCommand = {
  linesIn: (body) => [signOffIn(body) ?? []].flat().map((argument) => ({ word: SIGN_OFF_PHRASE, argument })),
  run: (_, { thread, pull, comment, event }) => sign(thread, pull, comment, event.sender),
  update: (context, pull, thread) => verifySignOff(context, pull, thread).then(() => true),
  async confirm(context, { thread, pull, comment, event }) {
    // A slow writer can overwrite a section after it was read back, and no later run would know of this sign-off.
    thread.forget();
    if (await isRecorded(thread, comment)) return;
    await sign(thread, pull, comment, event.sender);
    await verifySignOff(context, pull, thread);
  },
};
