/** Decaf, as CPTR 415 and Wyoming's COSC 4785 teach it. */

import { binary } from '../grammar-helpers.js';
import { extras, rules } from './common.js';

export default grammar({
  name: 'decaf',

  word: ($) => $.identifier,

  extras,

  reserved: {
    global: (_) => ['class', 'else', 'if', 'int', 'new', 'null', 'print', 'read', 'return', 'this', 'void', 'while'],
  },

  inline: ($) => [$._statement, $._expression, $._name, $._type, $._base_type],

  rules: {
    program: ($) => repeat1($.class_declaration),

    class_declaration: ($) => seq('class', field('name', $.identifier), field('body', $.class_body)),

    // Members have a fixed order, which a rule checks.
    class_body: ($) => seq('{', repeat(choice($.variable_declaration, $.constructor_declaration, $.function_declaration)), '}'),

    constructor_declaration: ($) => seq(field('name', $.identifier), field('parameters', $.parameters), field('body', $.block)),

    function_declaration: ($) =>
      seq(
        field('type', choice($._type, $.void_type)), field('name', $.identifier),
        field('parameters', $.parameters), field('body', $.block),
      ),

    _type: ($) => choice($._base_type, $.array_type),

    _base_type: ($) => choice($.primitive_type, $.identifier),

    primitive_type: (_) => 'int',

    array_type: ($) => seq(field('element', $._base_type), repeat1($.empty_brackets)),

    empty_brackets: (_) => seq('[', ']'),

    _statement: ($) =>
      choice($.empty_statement, $.expression_statement, $.if_statement, $.while_statement, $.return_statement, $.block),

    expression_statement: ($) => seq(choice($.assignment, $.call, $.print), ';'),

    assignment: ($) => seq(field('left', $._name), field('operator', '='), field('right', $._expression)),

    // `null` cannot start a name, and `print` has no value. Rules say so more helpfully than a parser can.
    _name: ($) => choice($.identifier, $.this, $.null, $.member_access, $.element_access),

    member_access: ($) => seq(field('object', $._name), '.', field('name', $.identifier)),

    element_access: ($) => seq(field('array', $._name), '[', field('index', $._expression), ']'),

    call: ($) => seq(field('callee', $._name), field('arguments', $.arguments)),

    print: ($) => seq('print', field('arguments', $.arguments)),

    _expression: ($) =>
      choice(
        $._name, $.call, $.print, $.integer, $.read_integer, $.parenthesized_expression,
        $.new_object, $.new_array, $.unary_expression, $.binary_expression,
      ),

    read_integer: (_) => seq('read', '(', ')'),

    new_object: ($) => seq('new', field('name', $.identifier), field('arguments', $.arguments)),

    new_array: ($) =>
      seq('new', field('type', $._base_type), repeat(seq('[', field('size', $._expression), ']')), repeat($.empty_brackets)),

    unary_expression: ($) => prec(4, seq(field('operator', choice('+', '-', '!')), field('operand', $._expression))),

    // Pascal's precedence, not Java's.
    binary_expression: ($) =>
      binary($._expression, [['==', '!=', '<', '>', '<=', '>='], ['+', '-', '||'], ['*', '/', '%', '&&']]),

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_]*/,

    integer: (_) => /[0-9]+/,

    ...rules,
  },
});
