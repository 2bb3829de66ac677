/** Inger, the teaching language of the book Practical Compiler Construction. */

import { binary, commaSeparated, foreignStep, foreignUpdate, identifierOr } from '../grammar-helpers.js';

const ESCAPE = /\\(['"\\abfnrtv]|B[01]{8}|o[0-7]{3}|x[0-9A-Fa-f]{2})/;

const condition = ($) => seq('(', field('condition', $._expression), ')');

/** Outranks `//`, which means nothing inside a block comment. */
const inComment = (pattern) => token(prec(1, pattern));

export default grammar({
  name: 'inger',

  word: ($) => $.identifier,

  extras: ($) => [/[ \t\r\n\f\v]/, $.line_comment, $.block_comment],

  reserved: {
    global: (_) => [
      'bool', 'break', 'case', 'char', 'continue', 'default', 'do', 'else', 'extern', 'false', 'float',
      'goto_considered_harmful', 'if', 'int', 'label', 'module', 'return', 'start', 'switch', 'true', 'untyped', 'void', 'while',
    ],
  },

  inline: ($) => [$._item, $._statement, $._expression],

  rules: {
    // A header has no `module` line. A rule reports a source file that lacks one.
    source_file: ($) => seq(optional($.module_line), repeat(choice($.directive, $._item, $.extern))),

    module_line: ($) => seq('module', field('name', $.identifier), ';'),

    // Any `#` line, so that a rule can say what is wrong with one.
    directive: (_) => /#[^\r\n]*/,

    extern: ($) => seq('extern', $._item),

    _item: ($) => choice($.function, $.variables, $.foreign_function),

    function: ($) =>
      seq(
        optional('start'), field('name', $.identifier), ':', field('parameters', $.parameters), '->', field('result', $.result),
        choice(';', field('body', $.block)),
      ),

    parameters: ($) => choice('void', seq($.parameter_group, repeat(seq(';', $.parameter_group)))),

    parameter_group: ($) => seq(field('type', $.primitive_type), commaSeparated(alias($._parameter, $.declarator))),

    _parameter: ($) => seq(repeat($.pointer), field('name', $.identifier), repeat(alias($._open_dimension, $.dimension))),

    result: ($) =>
      choice('void', seq(field('type', $.primitive_type), repeat($.pointer), repeat(alias($._open_dimension, $.dimension)))),

    variables: ($) => seq(field('type', $.primitive_type), commaSeparated($.declarator), ';'),

    declarator: ($) =>
      seq(repeat($.pointer), field('name', $.identifier), repeat($.dimension), optional(seq('=', field('value', $._expression)))),

    pointer: (_) => '*',

    dimension: ($) => seq('[', $.integer, ']'),

    _open_dimension: (_) => seq('[', ']'),

    primitive_type: (_) => choice('bool', 'char', 'float', 'int', 'untyped'),

    block: ($) => seq('{', repeat($._statement), '}'),

    _statement: ($) =>
      choice(
        $.block, ';', $.variables, $.expression_statement, $.if_statement, $.while_statement, $.do_statement,
        $.switch_statement, $.break_statement, $.return_statement, $.label_statement, $.goto_statement, $.foreign_for,
      ),

    expression_statement: ($) => seq($._expression, ';'),

    if_statement: ($) => seq('if', condition($), $.block, optional(seq('else', choice($.block, $.foreign_else_if)))),

    while_statement: ($) => seq('while', condition($), 'do', $.block),

    do_statement: ($) => seq('do', $.block, 'while', condition($), ';'),

    switch_statement: ($) => seq('switch', condition($), '{', repeat($.case), choice(seq('default', $.block, '}'), $.foreign_end)),

    case: ($) => seq('case', field('value', $.integer), $.block),

    break_statement: (_) => seq(choice('break', 'continue'), ';'),

    return_statement: ($) => seq('return', optional(seq('(', $._expression, ')')), ';'),

    label_statement: ($) => seq('label', field('name', $.identifier), ';'),

    goto_statement: ($) => seq('goto_considered_harmful', field('name', $.identifier), ';'),

    _expression: ($) =>
      choice(
        identifierOr($, ['for']), $.integer, $.float, $.character, $.string, $.boolean, $.parenthesized_expression, $.assignment,
        $.conditional, $.binary_expression, $.unary_expression, $.call, $.element_access, $.foreign_step, $.foreign_update,
      ),

    parenthesized_expression: ($) => seq('(', $._expression, ')'),

    assignment: ($) => prec.right(0, seq(field('left', $._expression), '=', field('right', $._expression))),

    conditional: ($) => prec.right(1, seq($._expression, '?', $._expression, ':', $._expression)),

    binary_expression: ($) =>
      binary(
        $._expression,
        [['||'], ['&&'], ['|'], ['^'], ['&'], ['==', '!='], ['<', '<=', '>', '>='], ['<<', '>>'], ['+', '-'], ['*', '/', '%']],
        2,
      ),

    unary_expression: ($) => prec(12, seq(choice('+', '-', '!', '~', '*', '&'), $._expression)),

    call: ($) => prec(13, seq(field('callee', $._expression), field('arguments', $.arguments))),

    arguments: ($) => seq('(', optional(commaSeparated($._expression)), ')'),

    element_access: ($) => prec(13, seq($._expression, '[', $._expression, ']')),

    // A heading as C writes it.
    foreign_function: ($) =>
      seq(
        optional('start'), choice(field('type', $.primitive_type), 'void'), repeat($.pointer), field('name', $.identifier),
        field('parameters', alias($._foreign_parameters, $.parameters)), choice(';', field('body', $.block)),
      ),

    _foreign_parameters: ($) => seq('(', optional(choice('void', commaSeparated(alias($._one_parameter, $.parameter_group)))), ')'),

    _one_parameter: ($) => seq(field('type', $.primitive_type), alias($._parameter, $.declarator)),

    foreign_for: ($) =>
      seq(
        'for', '(', choice($.variables, seq(optional($._expression), ';')), optional($._expression), ';', optional($._expression), ')',
        $._statement,
      ),

    // Of a `switch` with no `default`.
    foreign_end: (_) => seq('}'),

    foreign_else_if: ($) => $.if_statement,

    foreign_step: ($) => foreignStep($._expression, 10),

    foreign_update: ($) => foreignUpdate($._expression, $._expression),

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_]*/,

    integer: (_) => /[0-9]+|0x[0-9A-Fa-f]+|[01]+[bB]/,

    float: (_) => /[0-9]*\.[0-9]+([eE][+-]?[0-9]+)?/,

    character: (_) => token(seq("'", choice(ESCAPE, /[^\n]/), "'")),

    string: (_) => token(seq('"', repeat(choice(ESCAPE, /[^"\\\r\n]/)), '"')),

    boolean: (_) => choice('true', 'false'),

    line_comment: (_) => /\/\/[^\r\n]*/,

    // Comments nest, because a comment may stand between any two tokens, these included.
    block_comment: (_) => seq(inComment('/*'), repeat(inComment(/[^*/]+|[*/]/)), inComment('*/')),
  },
});
