/**
 * What the two dialects of Decaf have in common. They also use the same names for their nodes and
 * fields, so that one lowering serves both.
 */

import { commaSeparated, foreignUpdate } from '../grammar-helpers.js';

export const extras = ($) => [/[ \t\r\n\f\v]/, $.comment];

export const MODIFIERS = ['public', 'private', 'protected', 'static', 'final'];

const declarator = ($) => seq(field('name', $._identifier), optional($.foreign_brackets), optional($.foreign_value));

export const rules = {
  variable_declaration: ($) => seq(field('type', $._type), declarator($), repeat($.foreign_declarator), ';'),

  parameters: ($) => seq('(', optional(commaSeparated(choice($.parameter, $.foreign_parameter))), ')'),

  parameter: ($) => seq(field('type', $._type), field('name', $._identifier), optional($.foreign_brackets)),

  void_type: (_) => 'void',

  // Declarations belong before statements. Here too, a rule reports the mistake.
  block: ($) => seq('{', repeat(choice($.variable_declaration, $._statement)), '}'),

  empty_statement: (_) => ';',

  if_statement: ($) =>
    prec.right(
      seq(
        'if', '(', field('condition', $._value), ')', field('consequence', $._statement),
        optional(seq('else', field('alternative', $._statement))),
      ),
    ),

  while_statement: ($) => seq('while', '(', field('condition', $._value), ')', field('body', $._statement)),

  return_statement: ($) => seq('return', optional(field('value', $._expression)), ';'),

  arguments: ($) => seq('(', optional(commaSeparated($._expression)), ')'),

  parenthesized_expression: ($) => seq('(', $._value, ')'),

  this: (_) => 'this',

  null: (_) => 'null',

  // It lacks its type or its name.
  foreign_parameter: ($) => field('name', $._identifier),

  foreign_value: ($) => seq('=', field('value', choice($._expression, $.foreign_list))),

  foreign_list: ($) => seq('{', optional(commaSeparated(field('amount', choice($._expression, $.foreign_list)))), '}'),

  foreign_conditional: ($) =>
    prec.right(0, seq(field('target', $._expression), field('sign', '?'), field('amount', $._expression), ':', field('amount', $._expression))),

  foreign_declarator: ($) => seq(',', declarator($)),

  foreign_modifier: (_) => choice(...MODIFIERS),

  foreign_import: ($) =>
    seq('import', field('part', $._identifier), repeat1(seq('.', field('part', choice($.identifier, '*')))), ';'),

  foreign_do: ($) => seq('do', field('body', $.block), 'while', '(', field('condition', $._value), ')', ';'),

  foreign_update: ($) => foreignUpdate($._target, $._expression),

  // The variable of a `for`.
  foreign_counter: ($) => seq(field('type', $._type), field('name', $._identifier), '=', field('amount', $._expression)),

  foreign_character: (_) => /'[^'\r\n]*'/,

  comment: (_) => token(choice(seq('//', /[^\r\n]*/), seq('/*', /[^*]*\*+([^/*][^*]*\*+)*/, '/'))),
};
