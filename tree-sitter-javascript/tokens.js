/**
 * The tokens that need no context (ECMA-262, 12). A class that starts with `^` leaves out NUL, so that is named apart,
 * as a run, which keeps the generator from merging it into the class again.
 */

export const RESERVED = [
  'break', 'case', 'catch', 'class', 'const', 'continue', 'debugger', 'default', 'delete', 'do', 'else', 'export', 'extends', 'false',
  'finally', 'for', 'function', 'if', 'import', 'in', 'instanceof', 'new', 'null', 'return', 'super', 'switch', 'this', 'throw', 'true',
  'try', 'typeof', 'var', 'void', 'while', 'with',
];

export const SPACE = /[\t\n\v\f\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

// A character that Unicode has not yet assigned is taken for a letter, as a later version may make it one. ASCII is kept
// apart in the same way as NUL, so that the lexer need not search Unicode's ranges for each letter.
export const NAME_START = choice(/[a-zA-Z_$]/, new RustRegex('[[\\p{ID_Start}\\p{Cn}]--[\\x00-\\x7f]]+'));
export const NAME_PART = choice(/[a-zA-Z0-9_$]/, new RustRegex('[[\\u200c\\u200d\\p{ID_Continue}\\p{Cn}]--[\\x00-\\x7f]]+'));

const ESCAPE = /\\u([0-9a-fA-F]{4}|\{[0-9a-fA-F]+\})/;
const [START, PART] = [choice(NAME_START, ESCAPE), choice(NAME_PART, ESCAPE)];

const IN_LINE = /[^\n\r\u2028\u2029]|\x00+/;

const digits = (digit) => seq(digit, repeat(seq(optional('_'), digit)));
const DIGITS = digits(/[0-9]/);
const INTEGER = choice('0', seq(/[1-9]/, optional(seq(optional('_'), DIGITS))));
const PREFIXED = choice(seq(/0[xX]/, digits(/[0-9a-fA-F]/)), seq(/0[oO]/, digits(/[0-7]/)), seq(/0[bB]/, digits(/[01]/)));
const DECIMAL = choice(seq(choice(INTEGER, /0[0-9]*[89][0-9]*/), optional(seq('.', optional(DIGITS)))), seq('.', DIGITS));
const NUMBER = choice(seq(DECIMAL, optional(seq(/[eE][+-]?/, DIGITS))), PREFIXED, seq(choice(INTEGER, PREFIXED), 'n'), /0[0-7]+/);

const quoted = (quote, plain) => seq(quote, repeat(choice(plain, /\x00+/, /\\(\r\n|[^\x00]|\x00+)/)), quote);

export const tokenRules = {
  hash_bang_line: () => token.immediate(seq('#!', repeat(IN_LINE))),

  comment: () => token(choice(seq('//', repeat(IN_LINE)), /\/\*([^*]|\x00+|\*+([^*/]|\x00+))*\*+\//)),

  this: () => 'this',
  super: () => 'super',
  true: () => 'true',
  false: () => 'false',
  null: () => 'null',

  optional_chain: () => '?.',

  number: () => token(NUMBER),

  // No name or digit may directly follow a number.
  foreign_number: () => token(seq(NUMBER, /[0-9a-zA-Z_$]+/)),

  string: () => token(choice(quoted('"', /[^"\\\n\r]/), quoted("'", /[^'\\\n\r]/))),

  regex: () => {
    const escaped = seq('\\', IN_LINE);
    const part = (plain) => choice(plain, /\x00+/, escaped, seq('[', repeat(choice(/[^\]\\\n\r\u2028\u2029]|\x00+/, escaped)), ']'));
    return token(seq('/', part(/[^*/\[\\\n\r\u2028\u2029]/), repeat(part(/[^/\[\\\n\r\u2028\u2029]/)), '/', /[0-9a-zA-Z_$]*/));
  },

  identifier: () => token(seq(START, repeat(PART))),

  // Any word, reserved or not. It is written unlike `identifier` so that the two stay apart.
  _name: () => token(seq(START, optional(repeat1(PART)), blank())),

  private_property_identifier: () => token(seq('#', START, repeat(PART))),
};
