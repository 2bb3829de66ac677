/**
 * Functions, methods and arrows (ECMA-262, 15). Empty tokens mark where each starts and ends, so that the scanner knows
 * whether `await` and `yield` are keywords there.
 */

import { listWithRest, modifier, withAndWithoutIn } from './pieces.js';

const star = field('modifier', '*');

const callable = ($, enter) => seq(enter, field('parameters', $.formal_parameters), field('body', $.statement_block), $._leave);

function functionWith($, keyword, isGenerator, name) {
  const heading = seq(field('keyword', keyword), isGenerator ? star : blank(), name);
  return choice(
    seq(heading, callable($, isGenerator ? $._enter_generator : $._enter_function)),
    seq(modifier($._async, 'async'), heading, callable($, isGenerator ? $._enter_async_generator : $._enter_async_function)),
  );
}

const declaring = ($) => alias($._declaring_function, 'function');

export function methodNamed($, key) {
  const [name, async] = [field('name', key), modifier($._async_method, 'async')];
  return choice(
    seq(name, callable($, $._enter_function)),
    seq(star, name, callable($, $._enter_generator)),
    seq(async, name, callable($, $._enter_async_function)),
    seq(async, star, name, callable($, $._enter_async_generator)),
    seq(choice(modifier($._get, 'get'), modifier($._set, 'set')), name, callable($, $._enter_function)),
  );
}

export const functionRules = {
  function_declaration: ($) => functionWith($, declaring($), false, field('name', $.identifier)),

  generator_function_declaration: ($) => functionWith($, declaring($), true, field('name', $.identifier)),

  unnamed_function: ($) => functionWith($, declaring($), false, blank()),

  unnamed_generator: ($) => functionWith($, declaring($), true, blank()),

  function_expression: ($) => functionWith($, 'function', false, optional(field('name', $.identifier))),

  generator_function: ($) => functionWith($, 'function', true, optional(field('name', $.identifier))),

  method_definition: ($) => methodNamed($, $._property_name),

  formal_parameters: ($) => seq('(', listWithRest($._binding_element, $.rest_pattern), ')'),

  // The parameters that cannot be taken for an expression in parentheses.
  arrow_parameters: ($) => {
    const leading = seq(choice(field('element', $._expression), $._sequence), ',');
    return seq('(', optional(choice(leading, seq(optional(leading), field('element', $.rest_pattern)))), ')');
  },

  ...withAndWithoutIn((rule) => ({
    arrow_function: ($) => {
      const one = field('parameter', $.identifier);
      const covers = [$.arrow_parameters, $.parenthesized_expression, $.parenthesized_sequence];
      const parameters = (cover) => field('parameters', alias(cover, $.formal_parameters));
      const asynchronous = choice(seq(modifier($._async, 'async'), one), seq(modifier($._async_call, 'async'), parameters($.arguments)));
      return seq(
        choice(seq(choice(one, ...covers.map(parameters)), '=>', $._enter_body), seq(asynchronous, '=>', $._enter_async_body)),
        field('body', choice($.statement_block, rule($, '_expression'))),
        $._leave,
      );
    },
  })),
};
