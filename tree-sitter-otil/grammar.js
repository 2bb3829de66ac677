/** A dialect of OTIL. Little of the language's syntax is published; docs/otil.md says which parts are ours. */

import { binary, commaSeparated } from '../grammar-helpers.js';

const KEYWORDS = [
  'PROGRAM', 'LIBRARY', 'MODULE', 'VERSION', 'USES', 'INTERFACE', 'IMPLEMENTATION', 'BEGIN', 'END', 'CONST', 'TYPE', 'LIST', 'OF',
  'IF', 'THEN', 'VAR', 'FUNCTION', 'PROCEDURE', 'FORWARD', 'RECORD', 'ELSE', 'WHILE', 'DO', 'RETURN', 'AND', 'OR', 'NOT', 'DIV', 'MOD',
];

const anyCase = (word) => new RegExp([...word].map((letter) => `[${letter}${letter.toLowerCase()}]`).join(''));

const keyword = (word) => alias(anyCase(word), word);

const names = ($) => commaSeparated(field('name', $.identifier));

const arrow = ($) => choice('<-', $.foreign_arrow);

const forward = () => seq(keyword('FORWARD'), ';');

const end = () => optional(choice('.', ';'));

export default grammar({
  name: 'otil',

  word: ($) => $.identifier,

  extras: ($) => [/[ \t\r\n\f\v]/, $.comment],

  reserved: { global: (_) => KEYWORDS.map(anyCase) },

  inline: ($) => [$._data, $._declaration, $._statement, $._expression, $._type, $._name, $._designator, $._identifier, $._foreign],

  rules: {
    file: ($) => choice($.program, $.unit),

    program: ($) =>
      seq(keyword('PROGRAM'), field('name', $.identifier), ';', repeat($.uses), repeat($._declaration), $.block, end()),

    unit: ($) =>
      seq(
        choice(
          seq(keyword('MODULE'), field('name', $.identifier)),
          seq(keyword('LIBRARY'), field('name', $.identifier), keyword('VERSION'), field('version', $.string)),
        ),
        ';', repeat($.uses), optional(seq(keyword('INTERFACE'), repeat($.uses))),
        repeat(choice($._data, alias($._interface_routine, $.routine))), $.implementation, keyword('END'), end(),
      ),

    implementation: ($) => seq(keyword('IMPLEMENTATION'), repeat($._declaration)),

    uses: ($) => seq(keyword('USES'), field('name', $.identifier), optional(seq('(', field('version', $.string), ')')), ';'),

    _data: ($) => choice($.constant, $.variables, $.type_declaration),

    _declaration: ($) => choice($._data, $.routine),

    constant: ($) => seq(keyword('CONST'), field('name', $.identifier), ':', field('type', $._type), arrow($), field('value', $._expression), ';'),

    variables: ($) => seq(keyword('VAR'), names($), ':', field('type', $._type), optional(seq(arrow($), field('value', $._expression))), ';'),

    type_declaration: ($) =>
      seq(keyword('TYPE'), field('name', $.identifier), '=', field('type', choice($.enumeration, $.record, $._type)), ';'),

    enumeration: ($) => seq('(', names($), ')'),

    record: ($) => seq(keyword('RECORD'), repeat($.fields), keyword('END')),

    fields: ($) => seq(names($), ':', field('type', $._type), ';'),

    _type: ($) => choice($._name, $.list_type),

    list_type: ($) => seq(keyword('LIST'), keyword('OF'), field('type', $._type)),

    // Only constants and variables may be local. Accepting any declaration lets a rule name the mistake.
    routine: ($) => seq($._heading, choice(forward(), seq(repeat($._declaration), field('body', $.block), ';'))),

    // A bare heading is a forward declaration here, and a body is a mistake.
    _interface_routine: ($) => seq($._heading, optional(choice(forward(), seq(field('body', $.block), ';')))),

    _heading: ($) =>
      choice(
        seq(keyword('PROCEDURE'), field('name', $.identifier), optional($.parameters), ';'),
        seq(keyword('FUNCTION'), field('name', $.identifier), optional($.parameters), ':', field('type', $._type), ';'),
      ),

    parameters: ($) => seq('(', optional(seq($.parameter_group, repeat(seq(';', $.parameter_group)))), ')'),

    parameter_group: ($) => seq(optional(keyword('VAR')), names($), ':', field('type', $._type)),

    // A declaration among the statements is also left to a rule.
    block: ($) => seq(keyword('BEGIN'), repeat(choice(seq(optional($._statement), ';'), $._declaration)), optional($._statement), keyword('END')),

    _statement: ($) =>
      choice($.assignment, alias($.call, $.call_statement), $.if_statement, $.while_statement, $.return_statement, $.block, $._foreign),

    assignment: ($) => seq(field('left', $._designator), arrow($), field('right', $._expression)),

    if_statement: ($) => prec.right(seq(keyword('IF'), $._expression, keyword('THEN'), $._statement, optional(seq(keyword('ELSE'), $._statement)))),

    while_statement: ($) => seq(keyword('WHILE'), $._expression, keyword('DO'), $._statement),

    return_statement: ($) => seq(keyword('RETURN'), optional($._expression)),

    // `FOR` is not reserved.
    _identifier: ($) => choice($.identifier, alias(anyCase('FOR'), $.identifier)),

    _name: ($) => choice($._identifier, $.qualified_name),

    qualified_name: ($) => seq(field('unit', $._identifier), '.', field('name', $.identifier)),

    _designator: ($) => choice($._name, $.element_access, $.field_access),

    element_access: ($) => seq(field('object', choice($._name, $.element_access)), '[', field('index', $._expression), ']'),

    field_access: ($) => seq(field('name', $._identifier), keyword('OF'), field('object', $._designator)),

    call: ($) => seq(field('callee', $._name), '(', optional(commaSeparated($._expression)), ')'),

    _expression: ($) =>
      choice($._designator, $.call, $.number, $.string, $.character, $.parenthesized_expression, $.unary_expression, $.binary_expression),

    parenthesized_expression: ($) => seq('(', $._expression, ')'),

    unary_expression: ($) => prec(4, seq(choice(keyword('NOT'), '-'), $._expression)),

    binary_expression: ($) =>
      binary($._expression, [
        ['=', '<>', '<', '<=', '>', '>='],
        ['+', '-', keyword('OR')],
        ['*', '/', keyword('DIV'), keyword('MOD'), keyword('AND')],
      ]),

    // These are Pascal's habits. They are accepted so that rules can name them.
    _foreign: ($) => choice($.foreign_call, $.foreign_for),

    foreign_arrow: (_) => choice(':=', '='),

    foreign_call: ($) => field('callee', $._name),

    foreign_for: ($) =>
      seq(
        field('sign', keyword('FOR')), $.identifier, choice('<-', ':=', '='), $._expression, choice(keyword('TO'), keyword('DOWNTO')),
        $._expression, keyword('DO'), $._statement,
      ),

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_]*(-[A-Za-z0-9_]+)*/,

    number: (_) => /0[xX][0-9A-Fa-f]+|[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?/,

    string: (_) => /"([^"\\\r\n]|\\[^\r\n])*"/,

    character: (_) => /'([^'\\\r\n]|\\[^\r\n][0-9A-Fa-f]*)'/,

    comment: (_) => token(choice(/\/\/[^\r\n]*/, /\{[^}]*\}/, /\(\*[^*]*\*+([^)*][^*]*\*+)*\)/)),
  },
});
