/** Statements, and the declarations of variables (ECMA-262, 14). */

import { commaSeparated } from '../grammar-helpers.js';
import { listWithRest, modifier, withAndWithoutIn } from './pieces.js';

const lexicalKind = ($) => field('kind', choice(alias($._let, 'let'), 'const'));

const usingKind = ($) => choice(field('kind', alias($._using, 'using')), seq(modifier($._await_using, 'await'), field('kind', 'using')));

const declarators = (declarator) => commaSeparated(field('declarator', declarator));

const condition = ($) => seq('(', field('condition', $._expressions), ')');

/** The body of a loop or a `with`, where not even Annex B allows a function. */
const body = ($) => field('body', choice($._substatement, alias($.misplaced_function, $.foreign_declaration)));

const bodyOrFunction = ($) => choice($._substatement, $.function_declaration);

export const statementRules = {
  _item: ($) => choice($._statement, $._declaration, $.import_statement, $.export_statement),

  _declaration: ($) =>
    choice($.lexical_declaration, $.using_declaration, $.function_declaration, $.generator_function_declaration, $.class_declaration),

  _statement: ($) =>
    choice(
      $.statement_block, $.variable_declaration, $.empty_statement, $.expression_statement, $.if_statement, $.do_statement,
      $.while_statement, $.for_statement, $.for_in_statement, $.switch_statement, $.continue_statement, $.break_statement,
      $.return_statement, $.with_statement, $.labeled_statement, $.throw_statement, $.try_statement, $.debugger_statement,
      $.foreign_try,
    ),

  _substatement: ($) => choice($._statement, $.foreign_declaration),

  // A declaration where only a statement can be, as in `if (ready) const x = 1;`.
  foreign_declaration: ($) =>
    choice(alias($.misplaced_lexical, $.lexical_declaration), $.using_declaration, $.generator_function_declaration, $.class_declaration),

  misplaced_lexical: ($) => seq(field('kind', choice(alias($._misplaced_let, 'let'), 'const')), declarators($.variable_declarator), $._semicolon),

  misplaced_function: ($) => $.function_declaration,

  _semicolon: ($) => choice(';', $._inserted_semicolon),

  // Where a block or an object could start, it is a block.
  statement_block: ($) => seq(alias(token(prec(1, '{')), '{'), repeat(field('statement', $._item)), '}'),

  empty_statement: () => ';',

  expression_statement: ($) => seq(field('expression', $._expressions), $._semicolon),

  if_statement: ($) =>
    prec.right(seq('if', condition($), field('consequence', bodyOrFunction($)), optional(field('alternative', $.else_clause)))),

  else_clause: ($) => seq('else', field('body', bodyOrFunction($))),

  do_statement: ($) => prec.right(seq('do', body($), 'while', condition($), optional(';'))),

  while_statement: ($) => seq('while', condition($), body($)),

  for_statement: ($) =>
    seq(
      'for', '(',
      optional(field('initializer', choice(
        $._expressions_in_head,
        alias($.variables_in_head, $.variable_declaration),
        alias($.lexicals_in_head, $.lexical_declaration),
        alias($.resources_in_head, $.using_declaration),
      ))),
      ';', optional(field('condition', $._expressions)), ';', optional(field('increment', $._expressions)), ')', body($),
    ),

  variables_in_head: ($) => seq(field('kind', 'var'), declarators(alias($.variable_declarator_in_head, $.variable_declarator))),

  lexicals_in_head: ($) => seq(lexicalKind($), declarators(alias($.variable_declarator_in_head, $.variable_declarator))),

  resources_in_head: ($) => seq(usingKind($), declarators(alias($.variable_declarator_in_head, $.variable_declarator))),

  for_in_statement: ($) => {
    const declared = field('left', $._binding);
    const left = choice(field('left', $._member), seq(choice(field('kind', 'var'), lexicalKind($)), declared));
    const of = seq(choice(left, seq(usingKind($), declared)), field('operator', 'of'), field('right', $._expression));
    // Annex B lets a `var` have a value here.
    const initialised = seq(field('kind', 'var'), field('left', $.identifier), '=', field('value', $._expression_in_head));
    const within = seq(choice(left, initialised), field('operator', 'in'), field('right', $._expressions));
    return seq('for', choice(seq('(', choice(of, within)), seq(field('modifier', 'await'), '(', of)), ')', body($));
  },

  switch_statement: ($) => seq('switch', '(', field('value', $._expressions), ')', field('body', $.switch_body)),

  switch_body: ($) => seq('{', repeat(choice($.switch_case, $.switch_default)), '}'),

  switch_case: ($) => seq('case', field('value', $._expressions), ':', repeat(field('body', $._item))),

  switch_default: ($) => seq('default', ':', repeat(field('body', $._item))),

  continue_statement: ($) => seq('continue', optional(field('label', alias($.identifier, $.statement_identifier))), $._semicolon),

  break_statement: ($) => seq('break', optional(field('label', alias($.identifier, $.statement_identifier))), $._semicolon),

  return_statement: ($) => seq('return', optional(field('argument', $._expressions)), $._semicolon),

  with_statement: ($) => seq('with', '(', field('object', $._expressions), ')', body($)),

  labeled_statement: ($) => seq(field('label', alias($.identifier, $.statement_identifier)), ':', field('body', bodyOrFunction($))),

  throw_statement: ($) => seq('throw', choice($._thrown, field('argument', $._expressions)), $._semicolon),

  try_statement: ($) => {
    const [handler, finalizer] = [field('handler', $.catch_clause), field('finalizer', $.finally_clause)];
    return seq('try', field('body', $.statement_block), choice(handler, finalizer, seq(handler, finalizer)));
  },

  foreign_try: ($) => seq('try', field('body', $.statement_block)),

  catch_clause: ($) => seq('catch', optional(seq('(', field('parameter', $._binding), ')')), field('body', $.statement_block)),

  finally_clause: ($) => seq('finally', field('body', $.statement_block)),

  debugger_statement: ($) => seq('debugger', $._semicolon),

  variable_declaration: ($) => seq(field('kind', 'var'), declarators($.variable_declarator), $._semicolon),

  lexical_declaration: ($) => seq(lexicalKind($), declarators($.variable_declarator), $._semicolon),

  using_declaration: ($) => seq(usingKind($), declarators($.variable_declarator), $._semicolon),

  ...withAndWithoutIn((rule) => ({
    variable_declarator: ($) => {
      const value = seq('=', field('value', rule($, '_expression')));
      return choice(seq(field('name', $.identifier), optional(value)), seq(field('name', choice($.object_pattern, $.array_pattern)), value));
    },
  })),

  _binding: ($) => choice($.identifier, $.object_pattern, $.array_pattern),

  _binding_element: ($) => choice($._binding, $.assignment_pattern),

  assignment_pattern: ($) => seq(field('left', $._binding), '=', field('right', $._expression)),

  rest_pattern: ($) => seq('...', field('argument', $._binding)),

  array_pattern: ($) => seq('[', listWithRest($._binding_element, $.rest_pattern, true), ']'),

  object_pattern: ($) => {
    const property = choice(alias($._name, $.shorthand_property_identifier_pattern), $.object_assignment_pattern, $.pair_pattern);
    return seq('{', listWithRest(property, $.rest_pattern), '}');
  },

  object_assignment_pattern: ($) =>
    seq(field('left', alias($._name, $.shorthand_property_identifier_pattern)), '=', field('right', $._expression)),

  pair_pattern: ($) => seq(field('key', $._property_name), ':', field('value', $._binding_element)),
};
