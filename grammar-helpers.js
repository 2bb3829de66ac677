/** Pieces that every grammar here uses. */

export const commaSeparated = (rule) => seq(rule, repeat(seq(',', rule)));

/** `levels` lists the operators from the loosest to the tightest. */
export const binary = (operand, levels, start = 1) =>
  choice(
    ...levels.map((operators, level) =>
      prec.left(start + level, seq(field('left', operand), field('operator', choice(...operators)), field('right', operand))),
    ),
  );
