import type { Bilingual } from '../../core/diagnostic.ts';
import { code, paragraphs, shortCommit } from '../../core/markdown.ts';
import { inBothLanguages } from '../../core/wording.ts';
import type { OwnedPaths } from './codeowners.ts';
import { SIGN_OFF } from './messages.ts';

/** The state of a pull request's sign-off. */
export interface SignOff {
  head: string;
  /** Logins. */
  signers: string[];
  voided: string[];
  owned: OwnedPaths[];
  /** The paths for which no owner has signed. */
  open: OwnedPaths[];
  /** The teams and e-mail addresses that own `open` paths, and whose logins are unknown. */
  unknown: string[];
  /** Absent while an owner is missing. */
  sweep?: keyof typeof SIGN_OFF.sweep;
  /** Another open pull request with the same head, whose sign-off is pending. */
  twin?: number;
}

const isSwept = ({ sweep }: SignOff): boolean => sweep === 'passed' || sweep === 'needless';

export const isComplete = (signOff: SignOff): boolean => isSwept(signOff) && signOff.twin === undefined;

/** For the commit status, which has one short line. */
export function statusLine(signOff: SignOff): string {
  const { open, unknown, sweep, twin } = signOff;
  if (twin !== undefined) return `Waiting for #${twin}, which has the same head`;
  if (unknown.length > 0) return `Can't tell who is behind ${unknown.join(', ')}`;
  if (sweep === undefined) return `Waiting for ${open.map(({ owners }) => owners.join(' or ')).join('; ')}`;
  return `${isSwept(signOff) ? 'No sign-off is missing. ' : ''}${SIGN_OFF.sweep[sweep].en}`;
}

/** Names are code spans, which notify no one. */
export function signOffText(signOff: SignOff): Bilingual {
  const { head, signers, voided, owned, open, unknown, sweep, twin } = signOff;
  const points = [
    signers.length > 0 && SIGN_OFF.signed(signers.map(code), shortCommit(head)),
    owned.length === 0 && SIGN_OFF.unowned,
    open.length > 0 && voided.length > 0 && SIGN_OFF.voided(voided.map(code)),
    ...open.map(({ owners, paths: [first = '', ...more] }) =>
      SIGN_OFF.needsOwner(owners.map(code), code(first), more.length),
    ),
    ...unknown.map((owner) => SIGN_OFF.unknownOwner(code(owner))),
    sweep !== undefined && SIGN_OFF.sweep[sweep],
    twin !== undefined && SIGN_OFF.twin(twin),
  ].filter((point) => point !== false);
  return inBothLanguages((language) =>
    paragraphs(
      SIGN_OFF[isComplete(signOff) ? 'complete' : 'pending'][language],
      points.map((point) => `- ${point[language]}`).join('\n'),
      open.length > 0 && SIGN_OFF.how[language],
    ),
  );
}
