/**
 * Expressions (ECMA-262, 13). There are three levels: what may be called or selected from, what an operator may take, and
 * any expression. Each lists all its forms, so a name takes one step to any level and leaves no chain of nodes.
 */

import { list, withAndWithoutIn } from './pieces.js';

/** From the loosest to the tightest. */
const BINARY = [
  ['??'], ['||'], ['&&'], ['|'], ['^'], ['&'], ['==', '!=', '===', '!=='], ['<', '>', '<=', '>=', 'instanceof', 'in'],
  ['<<', '>>', '>>>'], ['+', '-'], ['*', '/', '%'], ['**'],
];
const RELATIONAL = BINARY.findIndex((operators) => operators.includes('in')) + 1;
const [NEW_WITHOUT_ARGUMENTS, CALL, NEW] = [20, 21, 22];

const AUGMENTED = ['+=', '-=', '*=', '/=', '%=', '**=', '<<=', '>>=', '>>>=', '&=', '^=', '|=', '&&=', '||=', '??='];

const members = ($) => [
  $.identifier, $.this, $.true, $.false, $.null, $.number, $.foreign_number, $.string, $.template_string, $.regex, $.array, $.object,
  $.function_expression, $.generator_function, $.class, $.parenthesized_expression, alias($.parenthesized_sequence, $.sequence_expression),
  $.member_expression, $.subscript_expression, $.call_expression, $.new_expression, $.meta_property, $.jsx_element, $.jsx_self_closing_element,
];

const unaries = ($) => [...members($), $.update_expression, $.unary_expression, $.await_expression];

const spreadable = ($) => choice($._expression, $.spread_element);

/** `async (…)` is a call unless `=>` follows. */
const asyncCallee = ($) => alias($._async_call, $.identifier);

export const expressionRules = {
  _member: ($) => choice(...members($)),

  _unary: ($) => choice(...unaries($)),

  ...withAndWithoutIn((rule, hasIn) => {
    const operands = ($) => [...unaries($), rule($, 'binary_expression')];
    const assignments = ['assignment_expression', 'augmented_assignment_expression', 'ternary_expression', 'arrow_function', 'yield_expression'];
    const expressions = ($) => [...operands($), ...assignments.map((name) => rule($, name))];
    const operation = (left, operator, right) => seq(field('left', left), field('operator', operator), field('right', right));
    return {
      _operand: ($) => choice(...operands($)),

      _expression: ($) => choice(...expressions($)),

      _expressions: ($) => choice(...expressions($), rule($, 'sequence_expression')),

      sequence_expression: ($) => rule($, '_sequence'),

      _sequence: ($) => seq(choice(field('element', rule($, '_expression')), rule($, '_sequence')), ',', field('element', rule($, '_expression'))),

      assignment_expression: ($) => seq(field('left', $._member), '=', field('right', rule($, '_expression'))),

      augmented_assignment_expression: ($) => operation($._member, choice(...AUGMENTED), rule($, '_expression')),

      ternary_expression: ($) =>
        seq(field('condition', rule($, '_operand')), '?', field('consequence', $._expression), ':', field('alternative', rule($, '_expression'))),

      yield_expression: ($) =>
        choice(alias($._bare_yield, 'yield'), seq(alias($._yield, 'yield'), optional('*'), field('argument', rule($, '_expression')))),

      binary_expression: ($) => {
        const operand = rule($, '_operand');
        const levels = BINARY.map((operators, index) => {
          const associates = operators.includes('**') ? prec.right : prec.left;
          return associates(index + 1, operation(operand, choice(...operators.filter((operator) => hasIn || operator !== 'in')), operand));
        });
        return choice(...levels, ...(hasIn ? [prec.left(RELATIONAL, operation($.private_property_identifier, 'in', operand))] : []));
      },
    };
  }),

  unary_expression: ($) => seq(field('operator', choice('!', '~', '-', '+', 'typeof', 'void', 'delete')), field('argument', $._unary)),

  // In the field `word`, the `await` is at the top level, and would be a name if the file were not a module.
  await_expression: ($) => seq(choice(alias($._await, 'await'), field('word', alias($._await_or_name, 'await'))), field('argument', $._unary)),

  update_expression: ($) => {
    const operator = field('operator', choice('++', '--'));
    return choice(seq(operator, field('argument', $._unary)), seq(field('argument', $._member), operator));
  },

  member_expression: ($) => {
    const property = field('property', choice(alias($._name, $.property_identifier), $.private_property_identifier));
    return choice(
      prec(NEW, seq(field('object', $._member), choice('.', field('optional_chain', $.optional_chain)), property)),
      seq(field('object', $.super), '.', field('property', alias($._name, $.property_identifier))),
    );
  },

  subscript_expression: ($) => {
    const object = choice(seq(field('object', $._member), optional(field('optional_chain', $.optional_chain))), field('object', $.super));
    return prec(NEW, seq(object, '[', field('index', $._expressions), ']'));
  },

  call_expression: ($) =>
    choice(
      prec(CALL, seq(field('function', choice($._member, $.super, asyncCallee($))), field('arguments', $.arguments))),
      prec(NEW, seq(field('function', $._member), field('optional_chain', $.optional_chain), field('arguments', $.arguments))),
      prec(NEW, seq(field('function', $._member), field('arguments', $.template_string))),
      seq(field('function', $.import), field('arguments', alias($.import_arguments, $.arguments))),
    ),

  new_expression: ($) =>
    choice(
      prec(NEW, seq('new', field('constructor', choice($._member, asyncCallee($))), field('arguments', $.arguments))),
      prec(NEW_WITHOUT_ARGUMENTS, seq('new', field('constructor', $._member))),
    ),

  arguments: ($) => seq('(', list(spreadable($)), ')'),

  import_arguments: ($) => seq('(', field('element', $._expression), optional(seq(',', field('element', $._expression))), optional(','), ')'),

  spread_element: ($) => seq('...', field('argument', $._expression)),

  meta_property: () => choice(seq('new', '.', 'target'), seq('import', '.', 'meta')),

  parenthesized_expression: ($) => seq('(', field('element', $._expression), ')'),

  parenthesized_sequence: ($) => seq('(', $._sequence, ')'),

  array: ($) => seq('[', repeat(seq(optional(field('element', spreadable($))), ',')), optional(field('element', spreadable($))), ']'),

  object: ($) => {
    const shorthand = alias($._name, $.shorthand_property_identifier);
    return seq('{', list(choice($.pair, shorthand, $.method_definition, $.spread_element, $.object_assignment_pattern)), '}');
  },

  pair: ($) => seq(field('key', $._property_name), ':', field('value', $._expression)),

  _property_name: ($) => choice(alias($._name, $.property_identifier), $.string, $.number, $.computed_property_name),

  computed_property_name: ($) => seq('[', $._expression, ']'),

  template_string: ($) => seq('`', repeat(choice($.string_fragment, $.template_substitution)), '`'),

  template_substitution: ($) => seq('${', $._expressions, '}'),

  import: () => 'import',
};
