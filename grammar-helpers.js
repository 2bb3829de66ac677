/** Pieces that every grammar here uses. */

export const commaSeparated = (rule) => seq(rule, repeat(seq(',', rule)));

/** `levels` lists the operators from the loosest to the tightest. */
export const binary = (operand, levels, start = 1) =>
  choice(
    ...levels.map((operators, level) =>
      prec.left(start + level, seq(field('left', operand), field('operator', choice(...operators)), field('right', operand))),
    ),
  );

// A node whose kind starts with `foreign_` is a habit from another language. It is accepted so that a rule can name it.

/** `i++`, in a language where `+ +` is legal. `level` is the precedence of a binary `+`. */
export const foreignStep = (operand, level) =>
  prec.left(level, seq(field('target', operand), choice(seq(field('sign', '+'), '+'), seq(field('sign', '-'), '-'))));

/** `total += 1` */
export const foreignUpdate = (target, amount) =>
  prec.right(0, seq(field('target', target), field('sign', choice('+=', '-=', '*=', '/=', '%=')), field('amount', amount)));

/** An identifier, where some words are tokens of the grammar and yet may be names. */
export const identifierOr = ($, words) => choice($.identifier, alias(choice(...words), $.identifier));
