/** Pieces that several parts of the grammar use. */

import { commaSeparated } from '../grammar-helpers.js';

/** Items with commas between them, and perhaps one after them. */
export const list = (item) => optional(seq(commaSeparated(field('element', item)), optional(',')));

/** As `list`, but nothing may follow the item `rest`. */
export const listWithRest = (item, rest, mayHaveHoles = false) =>
  seq(repeat(seq(mayHaveHoles ? optional(field('element', item)) : field('element', item), ',')), optional(field('element', choice(item, rest))));

export const modifier = (token, written) => field('modifier', alias(token, written));

/**
 * The standard's parameter `In`. The head of a `for` has a second copy of each rule that could end with the operator `in`.
 * `build` gets a function that gives such a rule by its name, in the copy that is being built.
 */
export function withAndWithoutIn(build) {
  const inHead = ($, name) => (name.startsWith('_') ? $[`${name}_in_head`] : alias($[`${name}_in_head`], $[name]));
  const headRules = Object.entries(build(inHead, false)).map(([name, rule]) => [`${name}_in_head`, rule]);
  return { ...build(($, name) => $[name], true), ...Object.fromEntries(headRules) };
}
