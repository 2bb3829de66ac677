/** Decaf, as CPTR 415 and Wyoming's COSC 4785 teach it. */

import { binary, foreignStep, identifierOr } from '../grammar-helpers.js';
import { MODIFIERS, extras, rules } from './common.js';

/** The expressions that cannot stand as statements. */
const idle = ($) => [
  $._target, $.integer, $.read_integer, $.parenthesized_expression, $.new_object, $.new_array, $.unary_expression,
  $.binary_expression, $.foreign_step, $.foreign_string, $.foreign_character, $.foreign_decimal, $.foreign_conditional,
];

export default grammar({
  name: 'decaf',

  word: ($) => $.identifier,

  extras,

  reserved: {
    global: (_) => ['class', 'else', 'if', 'int', 'new', 'null', 'print', 'read', 'return', 'this', 'void', 'while'],
  },

  inline: ($) => [$._statement, $._expression, $._value, $._action, $._target, $._object, $._type, $._base_type, $._identifier],

  conflicts: ($) => [[$.foreign_modifier, $.variable_declaration, $.function_declaration]],

  rules: {
    program: ($) => seq(repeat($.foreign_import), repeat1(choice($.class_declaration, $.foreign_modifier, $.foreign_global))),

    class_declaration: ($) => seq('class', field('name', $.identifier), optional($.foreign_extends), field('body', $.class_body)),

    // Members have a fixed order, which a rule checks.
    class_body: ($) =>
      seq('{', repeat(choice($.variable_declaration, $.constructor_declaration, $.function_declaration, $.foreign_modifier)), '}'),

    constructor_declaration: ($) => seq(field('name', $._identifier), field('parameters', $.parameters), field('body', $.block)),

    function_declaration: ($) =>
      seq(
        field('type', choice($._type, $.void_type)), field('name', $._identifier),
        field('parameters', $.parameters), field('body', $.block),
      ),

    _identifier: ($) => identifierOr($, [...MODIFIERS, 'import', 'for', 'do']),

    _type: ($) => choice($._base_type, $.array_type),

    _base_type: ($) => choice($.primitive_type, $._identifier),

    primitive_type: (_) => 'int',

    array_type: ($) => seq(field('element', $._base_type), repeat1($.empty_brackets)),

    empty_brackets: (_) => seq('[', ']'),

    _statement: ($) =>
      choice(
        $.empty_statement, $.expression_statement, $.if_statement, $.while_statement, $.return_statement, $.block,
        $.foreign_statement, $.foreign_for, $.foreign_do,
      ),

    expression_statement: ($) => seq($._action, ';'),

    _action: ($) => choice($.assignment, $.call, $.print, $.foreign_update, $.foreign_store, $.foreign_read),

    assignment: ($) => seq(field('left', $._target), field('operator', '='), field('right', $._value)),

    // `null` cannot start a name, and `print` has no value. Rules say so more helpfully than a parser can.
    _target: ($) => choice($._identifier, $.this, $.null, $.member_access, $.element_access),

    _object: ($) => choice($._target, $.foreign_object),

    member_access: ($) => seq(field('object', $._object), '.', field('name', $.identifier)),

    element_access: ($) => seq(field('array', $._object), '[', field('index', $._expression), ']'),

    call: ($) => seq(field('callee', $._target), field('arguments', $.arguments)),

    print: ($) => seq('print', field('arguments', $.arguments)),

    _expression: ($) => choice($.call, $.print, ...idle($)),

    _value: ($) => choice($._expression, $.foreign_assignment),

    read_integer: (_) => seq('read', '(', ')'),

    new_object: ($) => seq('new', field('name', $._identifier), field('arguments', $.arguments)),

    new_array: ($) =>
      seq('new', field('type', $._base_type), repeat(seq('[', field('size', $._expression), ']')), repeat($.empty_brackets)),

    unary_expression: ($) => prec(4, seq(field('operator', choice('+', '-', '!')), field('operand', $._expression))),

    // Pascal's precedence, not Java's.
    binary_expression: ($) =>
      binary($._expression, [['==', '!=', '<', '>', '<=', '>='], ['+', '-', '||'], ['*', '/', '%', '&&']]),

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_]*/,

    integer: (_) => /[0-9]+/,

    foreign_global: ($) => choice($.variable_declaration, $.function_declaration),

    foreign_extends: ($) => seq('extends', field('base', $.identifier)),

    foreign_brackets: ($) => repeat1(choice($.empty_brackets, alias($._sized_brackets, $.empty_brackets))),

    _sized_brackets: ($) => seq('[', $.integer, ']'),

    foreign_statement: ($) => seq(choice(...idle($)), ';'),

    foreign_for: ($) =>
      seq(
        'for', '(', optional(choice($.assignment, $.foreign_counter)), ';', optional(field('condition', $._value)), ';',
        optional(choice($._action, ...idle($))), ')', field('body', $._statement),
      ),

    foreign_assignment: ($) => seq(field('target', $._expression), field('sign', '='), field('amount', $._value)),

    foreign_store: ($) => seq(field('target', choice($.binary_expression, $.call, $.integer)), field('sign', '='), field('amount', $._value)),

    foreign_read: ($) => seq('read', '(', field('target', $._target), ')'),

    foreign_step: ($) => foreignStep($._expression, 2),

    foreign_object: ($) => choice($.call, $.new_object, $.parenthesized_expression),

    foreign_string: (_) => /"([^"\\\r\n]|\\[^\r\n])*"/,

    foreign_decimal: (_) => /[0-9]+\.[0-9]+/,

    ...rules,
  },
});
