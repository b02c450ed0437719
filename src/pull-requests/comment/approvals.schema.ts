import Type, { type Static } from 'typebox';
import { Commit, defineValidator } from '../../core/schema/define.ts';

const Listing = Type.Object({
  gaps: Type.String({ description: 'A digest of the missing points and changed files that the comment has listed' }),
  after: Type.Integer({ description: 'The newest comment at the time. A command in a later one accepts those gaps' }),
});
/** The hidden data of the reuse section. */
export type Listing = Static<typeof Listing>;

const Signature = Type.Object({
  comment: Type.Integer(),
  text: Type.String({ description: "A digest of the comment's text, which others than its author can edit" }),
  at: Type.Integer({ description: 'When that text was written, in milliseconds since 1970' }),
  head: Commit,
});
/** A sign-off, with the commit that it was given for. The sign-off section keeps a list of them. */
export type Signature = Static<typeof Signature>;

export const listingValidator = defineValidator(Listing);
export const signaturesValidator = defineValidator(Type.Array(Signature));
