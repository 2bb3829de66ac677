/**
 * What the two dialects of Decaf have in common. They also use the same names for their nodes and
 * fields, so that one lowering serves both.
 */

import { commaSeparated } from '../grammar-helpers.js';

export const extras = ($) => [/[ \t\r\n\f\v]/, $.comment];

export const rules = {
  // The initial value is a common mistake. Accepting it lets a rule name it.
  variable_declaration: ($) =>
    seq(field('type', $._type), field('name', $.identifier), optional(seq('=', field('value', $._expression))), ';'),

  parameters: ($) => seq('(', optional(commaSeparated($.parameter)), ')'),

  parameter: ($) => seq(field('type', $._type), field('name', $.identifier)),

  void_type: (_) => 'void',

  // Declarations belong before statements. Here too, a rule reports the mistake.
  block: ($) => seq('{', repeat(choice($.variable_declaration, $._statement)), '}'),

  empty_statement: (_) => ';',

  if_statement: ($) =>
    prec.right(
      seq(
        'if', '(', field('condition', $._expression), ')', field('consequence', $._statement),
        optional(seq('else', field('alternative', $._statement))),
      ),
    ),

  while_statement: ($) => seq('while', '(', field('condition', $._expression), ')', field('body', $._statement)),

  return_statement: ($) => seq('return', optional(field('value', $._expression)), ';'),

  arguments: ($) => seq('(', optional(commaSeparated($._expression)), ')'),

  parenthesized_expression: ($) => seq('(', $._expression, ')'),

  this: (_) => 'this',

  null: (_) => 'null',

  comment: (_) => token(choice(seq('//', /[^\r\n]*/), seq('/*', /[^*]*\*+([^/*][^*]*\*+)*/, '/'))),
};
