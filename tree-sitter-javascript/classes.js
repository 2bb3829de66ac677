/** Classes (ECMA-262, 15.7), with the decorators and `accessor` fields of the decorators proposal. */

import { methodNamed } from './functions.js';
import { modifier } from './pieces.js';

const classWith = ($, keyword, name) => seq(optional($._decorators), keyword, name, optional(field('heritage', $.class_heritage)), field('body', $.class_body));

const memberPrefix = ($) => seq(optional($._decorators), optional(modifier($._static, 'static')));

export const classRules = {
  class_declaration: ($) => classWith($, alias($._declaring_class, 'class'), field('name', $.identifier)),

  unnamed_class: ($) => classWith($, alias($._declaring_class, 'class'), blank()),

  class: ($) => classWith($, 'class', optional(field('name', $.identifier))),

  class_heritage: ($) => seq('extends', $._member),

  class_body: ($) => {
    const member = (rule) => field('member', rule);
    const members = [member(alias($.class_method, $.method_definition)), seq(member($.field_definition), $._semicolon), member($.class_static_block)];
    return seq('{', repeat(choice(...members, ';')), '}');
  },

  class_method: ($) => seq(memberPrefix($), methodNamed($, $._member_name)),

  field_definition: ($) =>
    seq(
      memberPrefix($), optional(modifier($._accessor, 'accessor')), field('property', $._member_name),
      optional(seq('=', $._enter_body, field('value', $._expression), $._leave)),
    ),

  class_static_block: ($) => seq(modifier($._static, 'static'), $._enter_body, field('body', $.statement_block), $._leave),

  _member_name: ($) => choice($._property_name, $.private_property_identifier),

  _decorators: ($) => repeat1(field('decorator', $.decorator)),

  decorator: ($) => seq('@', choice($._decorator_name, $.parenthesized_expression, alias($.decorator_call, $.call_expression))),

  _decorator_name: ($) => choice($.identifier, alias($.decorator_member, $.member_expression)),

  decorator_member: ($) =>
    seq(field('object', $._decorator_name), '.', field('property', choice(alias($._name, $.property_identifier), $.private_property_identifier))),

  decorator_call: ($) => seq(field('function', $._decorator_name), field('arguments', $.arguments)),
};
