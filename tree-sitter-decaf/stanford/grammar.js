/** Decaf, as Stanford's CS143 teaches it, with the `New(Foo)`, postfix and `switch` variants. */

import { binary, commaSeparated, identifierOr } from '../../grammar-helpers.js';
import { MODIFIERS, extras, rules } from '../common.js';

const POSTFIX = 9;

const header = ($) =>
  seq(field('type', choice($._type, $.void_type)), field('name', $._identifier), field('parameters', $.parameters));

export default grammar({
  name: 'decaf_stanford',

  word: ($) => $.identifier,

  extras,

  // Only some editions reserve `switch`, `case`, `default`, `new` and `New`, so they stay usable as names.
  reserved: {
    global: (_) => [
      'void', 'int', 'double', 'bool', 'string', 'class', 'interface', 'null', 'this', 'extends', 'implements', 'for',
      'while', 'if', 'else', 'return', 'break', 'NewArray', 'Print', 'ReadInteger', 'ReadLine', 'true', 'false',
    ],
  },

  inline: ($) => [$._statement, $._expression, $._value, $._name, $._target, $._type, $._base_type, $._identifier, $._member],

  conflicts: ($) => [
    [$.switch_case], [$.switch_default], [$.switch_statement, $._soft_keyword],
    [$.foreign_modifier, $.variable_declaration, $.function_declaration], [$.foreign_modifier, $.prototype],
  ],

  rules: {
    program: ($) =>
      repeat1(choice($._member, $.class_declaration, $.interface_declaration, $.foreign_import)),

    _member: ($) => choice($.variable_declaration, $.function_declaration, $.foreign_function, $.foreign_modifier),

    _identifier: ($) => identifierOr($, [...MODIFIERS, 'import', 'do']),

    class_declaration: ($) =>
      seq(
        'class', field('name', $.identifier),
        optional(seq('extends', field('superclass', $.identifier))),
        optional(seq('implements', commaSeparated(field('interface', $.identifier)))),
        field('body', $.class_body),
      ),

    class_body: ($) => seq('{', repeat($._member), '}'),

    interface_declaration: ($) => seq('interface', field('name', $.identifier), field('body', $.interface_body)),

    interface_body: ($) => seq('{', repeat(choice($.prototype, $.foreign_modifier)), '}'),

    prototype: ($) => seq(header($), ';'),

    function_declaration: ($) => seq(header($), field('body', $.block)),

    _type: ($) => choice($._base_type, $.array_type),

    _base_type: ($) => choice($.primitive_type, $._identifier),

    primitive_type: (_) => choice('int', 'double', 'bool', 'string'),

    array_type: ($) => seq(field('element', $._base_type), repeat1($.empty_brackets)),

    empty_brackets: (_) => '[]',

    _statement: ($) =>
      choice(
        $.empty_statement, $.expression_statement, $.if_statement, $.while_statement, $.for_statement,
        $.switch_statement, $.return_statement, $.break_statement, $.block, $.foreign_do,
      ),

    expression_statement: ($) => seq(choice($._expression, $.print), ';'),

    print: ($) => seq('Print', field('arguments', alias($._some_arguments, $.arguments))),

    _some_arguments: ($) => seq('(', commaSeparated($._expression), ')'),

    for_statement: ($) =>
      seq(
        'for', '(', optional(field('initializer', choice($._expression, $.foreign_counter))), ';',
        field('condition', $._expression), ';',
        optional(field('update', $._expression)), ')', field('body', $._statement),
      ),

    switch_statement: ($) =>
      seq('switch', '(', field('value', $._expression), ')', '{', repeat1($.switch_case), optional($.switch_default), '}'),

    switch_case: ($) => seq('case', $.integer, ':', repeat($._statement)),

    switch_default: ($) => seq('default', ':', repeat($._statement)),

    break_statement: (_) => seq('break', ';'),

    _expression: ($) =>
      choice(
        $._target, $.assignment, $.call, $.this, $.null, $.integer, $.double, $.string, $.boolean, $.read_integer,
        $.read_line, $.parenthesized_expression, $.new_object, $.new_array, $.unary_expression, $.postfix_expression,
        $.binary_expression, $.foreign_update, $.foreign_new_array, $.foreign_character, $.foreign_step, $.foreign_conditional,
      ),

    _value: ($) => $._expression,

    _name: ($) => choice($._identifier, alias($._soft_keyword, $.identifier)),

    _soft_keyword: (_) => choice('switch', 'case', 'default', 'new'),

    _target: ($) => choice($._name, $.member_access, $.element_access),

    assignment: ($) => prec.right(0, seq(field('left', $._target), field('operator', '='), field('right', $._expression))),

    member_access: ($) => prec(POSTFIX, seq(field('object', $._expression), '.', field('name', $.identifier))),

    element_access: ($) => prec(POSTFIX, seq(field('array', $._expression), '[', field('index', $._expression), ']')),

    call: ($) => prec(POSTFIX, seq(field('callee', choice($._name, $.member_access)), field('arguments', $.arguments))),

    read_integer: (_) => seq('ReadInteger', '(', ')'),

    read_line: (_) => seq('ReadLine', '(', ')'),

    new_object: ($) =>
      choice(seq('new', field('name', $.identifier), optional($.foreign_arguments)), seq('New', '(', field('name', $.identifier), ')')),

    new_array: ($) => seq('NewArray', '(', field('size', $._expression), ',', field('type', $._type), ')'),

    unary_expression: ($) => prec(8, seq(field('operator', choice('-', '!')), field('operand', $._expression))),

    postfix_expression: ($) => prec(POSTFIX, seq(field('operand', $._target), field('operator', choice('++', '--')))),

    // Comparisons do not associate. A rule reports `a < b < c`.
    binary_expression: ($) =>
      binary($._expression, [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']]),

    identifier: (_) => /[A-Za-z][A-Za-z0-9_]*/,

    integer: (_) => /[0-9]+|0[xX][0-9a-fA-F]+/,

    double: (_) => /[0-9]+\.[0-9]*([eE][+-]?[0-9]+)?/,

    string: (_) => /"[^"\r\n]*"/,

    boolean: (_) => choice('true', 'false'),

    // A constructor, or a function that lacks its result type.
    foreign_function: ($) => seq(field('name', $._identifier), field('parameters', $.parameters), field('body', $.block)),

    foreign_brackets: ($) => repeat1(choice($.empty_brackets, alias($._sized_brackets, $.empty_brackets))),

    _sized_brackets: ($) => seq('[', $.integer, ']'),

    foreign_arguments: ($) => $.arguments,

    foreign_new_array: ($) => seq('new', field('base', $.primitive_type), '[', field('amount', $._expression), ']'),

    foreign_step: ($) => prec(8, seq(field('sign', '++'), field('target', $._expression))),

    ...rules,
  },
});
