/* global alias, choice, field, grammar, optional, prec, repeat, repeat1, seq */
const list = (item, separator) => seq(item, repeat(seq(separator, item)));

export default grammar({
  name: "ml",
  word: ($) => $.name,
  extras: ($) => [/\s/, $.comment],
  rules: {
    program: ($) => optional($._items),
    _items: ($) => choice($.open, seq(repeat1(choice($.definition, $.module)), optional($.open))),
    open: ($) => seq("open", field("module", $._path), optional($.rest)),
    rest: ($) => $._items,
    module: ($) => seq("module", field("name", $.module_name), "=", choice($.structure, field("alias", $._path))),
    structure: ($) => seq("struct", optional($._items), "end"),
    _path: ($) => choice($.module_name, alias($._submodule, $.selection)),
    _submodule: ($) => seq(field("module", $._path), ".", field("name", $.module_name)),
    selection: ($) => seq(field("module", $._path), ".", field("name", $.name)),

    definition: ($) => seq("let", optional(field("rec", "rec")), list($.binding, "and")),
    binding: ($) => seq(field("pattern", $._pattern), choice(seq("=", $._expression), alias($._function, $.lambda))),
    _function: ($) => seq(repeat1(field("pattern", $._pattern)), "=", $._expression),
    _pattern: ($) => choice($.name, $.number, "_", "[]", $.tuple_pattern, $.cons_pattern),
    tuple_pattern: ($) => seq("(", optional(list($._pattern, ",")), ")"),
    cons_pattern: ($) => prec.right(seq($._pattern, "::", $._pattern)),

    _expression: ($) => choice($.let, alias($._local_open, $.open), $.lambda, $.match, $.if, $.operation, $.call, $._atom),
    let: ($) => seq($.definition, "in", $._expression),
    _local_open: ($) => seq("let", "open", field("module", $._path), "in", $._expression),
    lambda: ($) => seq("fun", repeat1(field("pattern", $._pattern)), "->", $._expression),
    match: ($) => prec.right(seq("match", $._expression, "with", optional("|"), list($.case, "|"))),
    case: ($) => seq(field("pattern", $._pattern), "->", $._expression),
    if: ($) => seq("if", $._expression, "then", $._expression, "else", $._expression),
    operation: ($) => prec.left(1, seq($._expression, choice("+", "-", "*", "/", "=", "<", "::"), $._expression)),
    call: ($) => seq(choice($.call, $._atom), $._atom),
    _atom: ($) => choice($.name, $.selection, $.number, "[]", $.tuple),
    tuple: ($) => seq("(", optional(list($._expression, ",")), ")"),

    name: () => /[a-z_][\w']*/,
    module_name: () => /[A-Z]\w*/,
    number: () => /\d+/,
    comment: () => /\(\*([^*]|\*+[^*)])*\*+\)/,
  },
});
