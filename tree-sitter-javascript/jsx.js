/** JSX. Any word may be a tag or an attribute, and `&` is plain text. */

import { NAME_PART, NAME_START } from './tokens.js';

const tagName = ($) => field('name', choice($._tag, $.jsx_namespace_name));

const attributes = ($) => repeat(field('attribute', choice($.jsx_attribute, alias($.jsx_spread, $.jsx_expression))));

const elements = ($) => [$.jsx_element, $.jsx_self_closing_element];

export const jsxRules = {
  jsx_element: ($) =>
    seq(
      field('open_tag', $.jsx_opening_element),
      repeat(choice($.jsx_text, $.jsx_expression, alias($.jsx_spread, $.jsx_expression), ...elements($))),
      field('close_tag', $.jsx_closing_element),
    ),

  jsx_opening_element: ($) => seq('<', optional(seq(tagName($), attributes($))), '>'),

  jsx_closing_element: ($) => seq('<', '/', optional(tagName($)), '>'),

  jsx_self_closing_element: ($) => seq('<', tagName($), attributes($), '/', '>'),

  _tag: ($) => choice(alias($._jsx_name, $.identifier), alias($.jsx_member, $.member_expression)),

  jsx_member: ($) => seq(field('object', $._tag), '.', field('property', alias($._jsx_name, $.property_identifier))),

  jsx_namespace_name: ($) =>
    seq(field('object', alias($._jsx_name, $.property_identifier)), ':', field('property', alias($._jsx_name, $.property_identifier))),

  jsx_attribute: ($) =>
    seq(
      field('name', choice(alias($._jsx_name, $.property_identifier), $.jsx_namespace_name)),
      optional(seq('=', field('value', choice(alias($._jsx_string, $.string), alias($.jsx_value, $.jsx_expression), ...elements($))))),
    ),

  jsx_expression: ($) => seq('{', optional($._expressions), '}'),

  jsx_value: ($) => seq('{', $._expressions, '}'),

  jsx_spread: ($) => seq('{', $.spread_element, '}'),

  _jsx_name: () => token(seq(NAME_START, repeat(choice(NAME_PART, '-')))),
};
