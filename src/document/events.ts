import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { YAML_LIMITS } from './limits.ts';

const PADDING = ' '.repeat(120);
const MOST_PADS = 2000;

export interface Events {
  events: Event[];
  /** The text that the events' offsets refer to. */
  text: string;
  /** Turns such an offset into one of the file. */
  original: (offset: number) => number;
}

const parse = (text: string): Event[] => parseEvents(text, { maxDepth: YAML_LIMITS.depth });

/** Where the parser lacks spaces, if that is what `error` is about. It had read `text` from the offset `from`. */
function gapOf(error: unknown, text: string, from: number): number | undefined {
  if (!(error instanceof YAMLException) || !error.mark) return undefined;
  const at = from + error.mark.position;
  // Not `"Fix "#12" again"`, where a comment would swallow half of the text.
  if (/^([\]}]#|["']#(\s|$))/.test(text.slice(at - 1, at + 2))) return at;
  if (error.reason !== 'deficient indentation') return undefined;
  const start = text.lastIndexOf('\n', at - 1) + 1;
  // A line at the margin that reads as a key or an item is taken for one, and for a sign of something left open.
  return /^(?!- |[\w.-]+:\s) *[^ \t]/.test(text.slice(start, start + PADDING.length)) ? start : undefined;
}

function nextGap(text: string, from: number): number | undefined {
  try {
    parse(text.slice(from));
    return undefined;
  } catch (error) {
    return gapOf(error, text, from);
  }
}

function topLevelLineBefore(text: string, offset: number): number {
  let start = offset;
  do start = text.lastIndexOf('\n', start - 2) + 1;
  while (start > 0 && !/[\w-]/.test(text.charAt(start)));
  return start;
}

/**
 * PyYAML lets a line inside brackets or quotes stand as far left as it likes, most often a closing `]` under its key,
 * and lets a comment touch a closing bracket or quote. The YAML standard does not, so spaces are put there before
 * parsing, which changes no value.
 */
function withPadding(source: string, first: number): Events {
  const pads: number[] = [];
  let text = source;
  let gap: number | undefined = first;
  while (gap !== undefined && pads.length < MOST_PADS) {
    pads.push(gap);
    text = text.slice(0, gap) + PADDING + text.slice(gap);
    gap = nextGap(text, topLevelLineBefore(text, gap));
  }
  const original = (offset: number): number =>
    offset - PADDING.length * (pads.findLastIndex((pad) => pad < offset) + 1);
  return { events: parse(text), text, original };
}

/** Throws js-yaml's error for text that PyYAML could not read either. */
export function eventsOf(text: string): Events {
  try {
    return { events: parse(text), text, original: (offset) => offset };
  } catch (error) {
    const gap = gapOf(error, text, 0);
    if (gap === undefined) throw error;
    try {
      return withPadding(text, gap);
    } catch {
      // Then a bracket or quote was left open, and the first error is the nearest to it.
      throw error;
    }
  }
}
