/** Imports and exports (ECMA-262, 16.2). */

import { list } from './pieces.js';

/** Any word may name an export. Where it also names a variable, a rule refuses the reserved ones. */
const exportName = ($) => choice(alias($._name, $.identifier), $.string);

const source = ($) => seq(field('source', $.string), optional($.import_attribute), $._semicolon);

export const moduleRules = {
  import_statement: ($) => seq('import', optional(seq($.import_clause, 'from')), source($)),

  import_clause: ($) => {
    const others = choice($.namespace_import, $.named_imports);
    return choice(others, seq(field('name', $.identifier), optional(seq(',', others))));
  },

  namespace_import: ($) => seq('*', 'as', field('alias', $.identifier)),

  named_imports: ($) => seq('{', list($.import_specifier), '}'),

  import_specifier: ($) =>
    choice(field('name', alias($._name, $.identifier)), seq(field('name', exportName($)), 'as', field('alias', $.identifier))),

  import_attribute: ($) => seq('with', '{', list(alias($.attribute_pair, $.pair)), '}'),

  attribute_pair: ($) => seq(field('key', choice(alias($._name, $.property_identifier), $.string)), ':', field('value', $.string)),

  export_statement: ($) => {
    const unnamed = choice(
      alias($.unnamed_function, $.function_declaration),
      alias($.unnamed_generator, $.generator_function_declaration),
      alias($.unnamed_class, $.class_declaration),
    );
    const [named, byDefault] = [choice($.function_declaration, $.generator_function_declaration, $.class_declaration), field('default', 'default')];
    return choice(
      seq('export', choice('*', $.namespace_export, $.export_clause), 'from', source($)),
      seq('export', $.export_clause, $._semicolon),
      seq('export', field('declaration', choice(named, $.variable_declaration, $.lexical_declaration))),
      seq('export', byDefault, choice(field('declaration', choice(named, unnamed)), seq(field('value', $._expression), $._semicolon))),
      seq($._decorators, 'export', field('declaration', $.class_declaration)),
      seq($._decorators, 'export', byDefault, field('declaration', choice($.class_declaration, alias($.unnamed_class, $.class_declaration)))),
    );
  },

  namespace_export: ($) => seq('*', 'as', field('alias', exportName($))),

  export_clause: ($) => seq('{', list($.export_specifier), '}'),

  export_specifier: ($) => seq(field('name', exportName($)), optional(seq('as', field('alias', exportName($))))),
};
