/**
 * ECMAScript with JSX, decorators and `using`, after ECMA-262.
 *
 * The grammar has no conflicts. Where the standard looks ahead or has a parameter, `scanner.c` chooses the token. An arrow's
 * parameters and the left side of an assignment are read as expressions, as in the standard's cover grammars, and the rules in
 * `rules/javascript` say which of them are patterns. Those rules also find the early errors.
 */

import { classRules } from './classes.js';
import { expressionRules } from './expressions.js';
import { functionRules } from './functions.js';
import { jsxRules } from './jsx.js';
import { moduleRules } from './modules.js';
import { statementRules } from './statements.js';
import { RESERVED, SPACE, tokenRules } from './tokens.js';

export default grammar({
  // Not `javascript`, so that one program can link this parser and the published one.
  name: 'ecmascript',

  // In the order of `enum Token` in the scanner.
  externals: ($) => [
    $._inserted_semicolon,
    $._enter_function, $._enter_async_function, $._enter_generator, $._enter_async_generator,
    $._enter_body, $._enter_async_body, $._leave,
    $._await, $._await_or_name, $._await_using, $._yield, $._bare_yield, $._let, $._misplaced_let, $._using, $._async, $._async_call,
    $._declaring_function, $._declaring_class, $._static, $._get, $._set, $._accessor, $._async_method,
    $.string_fragment, $.jsx_text, $._jsx_string, $.comment, $.html_comment, $._gap_seen, $.foreign_line_break, '?',
    // The scanner gives none of these. It only asks whether they could come next.
    '.', '%', '=>', 'in', 'from', 'with', $._thrown, $._recovering,
  ],

  extras: ($) => [SPACE, $.comment, $.html_comment, $._gap_seen, $.foreign_line_break],

  word: ($) => $.identifier,

  reserved: { global: () => RESERVED },

  inline: ($) => [$._statement, $._substatement, $._declaration, $._semicolon, $._binding, $._property_name, $._member_name],

  rules: {
    program: ($) => seq(optional($.hash_bang_line), repeat(field('statement', $._item))),

    ...statementRules,
    ...moduleRules,
    ...functionRules,
    ...classRules,
    ...expressionRules,
    ...jsxRules,
    ...tokenRules,
  },
});
