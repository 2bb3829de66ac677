// The tokens of JavaScript that depend on more than the parser's state: inserted semicolons, words that are keywords only
// before some tokens or inside some functions, and the text of templates and of JSX.

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "tree_sitter/parser.h"

// In the order of `externals` in the grammar.
enum Token {
  INSERTED_SEMICOLON,
  ENTER_FUNCTION, ENTER_ASYNC_FUNCTION, ENTER_GENERATOR, ENTER_ASYNC_GENERATOR,
  ENTER_BODY, ENTER_ASYNC_BODY, LEAVE,
  AWAIT, AWAIT_OR_NAME, AWAIT_USING, YIELD, BARE_YIELD, LET, MISPLACED_LET, USING, ASYNC, ASYNC_CALL,
  DECLARING_FUNCTION, DECLARING_CLASS, STATIC, GET, SET, ACCESSOR, ASYNC_METHOD,
  TEMPLATE_TEXT, JSX_TEXT, JSX_STRING, COMMENT, HTML_COMMENT, GAP_SEEN, FORBIDDEN_LINE_BREAK, QUESTION,
  DOT, OPERATOR, ARROW, IN, FROM, WITH, THROWN, RECOVERING,
  NO_TOKEN,
};

// The standard's parameters `Await` and `Yield`. Each `ENTER_` token is this far from the first of its sort.
enum { IN_ASYNC = 1, IN_GENERATOR = 2 };

// Functions that are nested deeper share the context of the last that fits. The resolver refuses such a file anyway.
enum { MAX_DEPTH = 1008, MAX_WORD = 11 };

typedef struct {
  // How many comments come next, in a gap between two tokens that has been looked through already.
  uint32_t comments_ahead;
  // Whether the gap that comes next has a line break where the standard allows none.
  uint32_t is_at_forbidden_break;
  uint32_t depth;
  uint8_t contexts[MAX_DEPTH];
} Scanner;

// What stands between two tokens.
typedef struct {
  bool has_line_break, has_html_comment;
  uint32_t comments;
  // The first two characters of the next token, or 0 at the end. `second` is known only if the first is one of `/<-`.
  int32_t first, second;
} Gap;

static inline void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static inline bool is_at_end(TSLexer *lexer) { return lexer->lookahead == 0 && lexer->eof(lexer); }

static inline bool is_line_break(int32_t c) { return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029; }

static inline bool is_space(int32_t c) {
  if (c < 0x80) return c == ' ' || (c >= '\t' && c <= '\r');
  return c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f ||
         c == 0x3000 || c == 0xfeff;
}

static inline bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }

// Outside strings and comments, whatever else is not ASCII is either a letter or an error.
static inline bool starts_name(int32_t c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c == '\\' || (c >= 0x80 && !is_space(c));
}

static inline bool is_one_of(int32_t c, const char *characters) { return c > 0 && c < 0x80 && strchr(characters, c); }

static bool take(TSLexer *lexer, int32_t c) {
  if (lexer->lookahead != c) return false;
  advance(lexer);
  return true;
}

// Reads a name into `word`, which is left empty if the name is longer than any keyword or is not ASCII.
static void read_word(TSLexer *lexer, char word[MAX_WORD]) {
  unsigned length = 0;
  for (; starts_name(lexer->lookahead) || is_digit(lexer->lookahead); advance(lexer)) {
    if (length == MAX_WORD - 1 || lexer->lookahead >= 0x80) {
      length = 0;
      break;
    }
    word[length++] = (char)lexer->lookahead;
  }
  word[length] = 0;
}

static inline bool is(const char *word, const char *keyword) { return strcmp(word, keyword) == 0; }

static bool is_operator(const char *word) { return is(word, "in") || is(word, "instanceof"); }

// Whether a word is reserved, and can start a statement but no expression, or neither.
static bool is_statement_word(const char *word) {
  static const char *const WORDS[] = {"break", "case", "const", "continue", "debugger", "default", "do", "else", "export", "for",
                                      "if", "return", "switch", "throw", "try", "var", "while", "with"};
  for (unsigned index = 0; index < sizeof WORDS / sizeof *WORDS; index++) {
    if (is(word, WORDS[index])) return true;
  }
  return false;
}

static bool is_expression_word(const char *word) {
  static const char *const WORDS[] = {"class", "delete", "false", "function", "import", "new", "null", "super", "this", "true", "typeof", "void"};
  for (unsigned index = 0; index < sizeof WORDS / sizeof *WORDS; index++) {
    if (is(word, WORDS[index])) return true;
  }
  return false;
}

static void pass_line(TSLexer *lexer) {
  while (!is_line_break(lexer->lookahead) && !is_at_end(lexer)) advance(lexer);
}

// Passes a comment, if one starts here. If not, it may have passed the start of the next token, which is noted in `gap`.
static enum Token pass_comment(TSLexer *lexer, Gap *gap, bool is_at_line_start) {
  gap->first = lexer->lookahead;
  if (gap->first != '/' && gap->first != '<' && gap->first != '-') return NO_TOKEN;
  advance(lexer);
  gap->second = lexer->lookahead;
  if (gap->first == '/' && take(lexer, '/')) {
    pass_line(lexer);
    return COMMENT;
  }
  if (gap->first == '/' && take(lexer, '*')) {
    while (!is_at_end(lexer)) {
      bool is_star = lexer->lookahead == '*';
      gap->has_line_break |= is_line_break(lexer->lookahead);
      advance(lexer);
      if (is_star && take(lexer, '/')) return COMMENT;
    }
    return NO_TOKEN;
  }
  bool opens = gap->first == '<' && take(lexer, '!') && take(lexer, '-') && take(lexer, '-');
  if (opens || (gap->first == '-' && is_at_line_start && take(lexer, '-') && take(lexer, '>'))) {
    pass_line(lexer);
    return HTML_COMMENT;
  }
  return NO_TOKEN;
}

// A gap comes before the token, or after it, or is the token.
enum Passing { SKIP, LOOK, TAKE };

static inline Gap pass_rest_of_gap(TSLexer *lexer, enum Passing passing, Gap gap, bool is_at_file_start) {
  for (;;) {
    for (; is_space(lexer->lookahead); lexer->advance(lexer, passing == SKIP)) gap.has_line_break |= is_line_break(lexer->lookahead);
    if (passing == TAKE) lexer->mark_end(lexer);
    enum Token comment = pass_comment(lexer, &gap, gap.has_line_break || is_at_file_start);
    if (comment == NO_TOKEN) return gap;
    gap.comments++;
    gap.has_html_comment |= comment == HTML_COMMENT;
  }
}

static inline Gap pass_gap(TSLexer *lexer, enum Passing passing) { return pass_rest_of_gap(lexer, passing, (Gap){0}, false); }

// What the first token after a gap is, as far as the standard's decisions depend on it.
enum Next { STOP, SELECTION, STEP, SIGN, INFIX, FAT_ARROW, WORD_IN, WORD_INSTANCEOF, WORD_FROM, WORD_WITH, START };

static enum Next classify(TSLexer *lexer, Gap gap) {
  switch (gap.first) {
  case ',': case ';': case ':': case ')': case ']':
    return STOP;
  case '(': case '[': case '`':
    return SELECTION;
  case '.':
    advance(lexer);
    return is_digit(lexer->lookahead) ? START : SELECTION;
  case '+':
    advance(lexer);
    return lexer->lookahead == '+' ? STEP : SIGN;
  case '-':
    return gap.second == '-' ? STEP : SIGN;
  case '/': case '<': case '*':
    return SIGN;
  case '!':
    advance(lexer);
    return lexer->lookahead == '=' ? INFIX : START;
  case '=':
    advance(lexer);
    return lexer->lookahead == '>' ? FAT_ARROW : INFIX;
  case '?': case '%': case '&': case '|': case '^': case '>':
    return INFIX;
  case 'i': case 'f': case 'w': {
    char word[MAX_WORD];
    read_word(lexer, word);
    return is(word, "in") ? WORD_IN : is(word, "instanceof") ? WORD_INSTANCEOF : is(word, "from") ? WORD_FROM : is(word, "with") ? WORD_WITH : START;
  }
  default:
    return START;
  }
}

// Whether the next token is a further part of the expression or declaration before it.
static bool continues(enum Next next, Gap gap, const bool *valid) {
  switch (next) {
  case SELECTION: return valid[DOT];
  case STEP: return valid[DOT] && !gap.has_line_break;
  case SIGN: case INFIX: case WORD_INSTANCEOF: return valid[OPERATOR];
  case FAT_ARROW: return valid[ARROW];
  case WORD_IN: return valid[IN];
  case WORD_FROM: return valid[FROM];
  case WORD_WITH: return valid[WITH];
  default: return false;
  }
}

// The empty token that ends a function or a statement here, or the line break that the standard forbids (12.10).
static enum Token at_boundary(TSLexer *lexer, Gap gap, const bool *valid) {
  bool is_at_close = gap.first == '}' || (gap.first == 0 && lexer->eof(lexer));
  enum Next next = classify(lexer, gap);
  bool goes_on = continues(next, gap, valid);
  if (valid[LEAVE] && !goes_on) return LEAVE;
  bool may_start = next != STOP && next != INFIX && next != FAT_ARROW;
  if (valid[INSERTED_SEMICOLON] && (is_at_close || (gap.has_line_break && may_start && !goes_on))) return INSERTED_SEMICOLON;
  bool is_restricted = valid[THROWN] || (next == FAT_ARROW && valid[ARROW]) || (next == STEP && valid[DOT]);
  return gap.has_line_break && is_restricted ? FORBIDDEN_LINE_BREAK : NO_TOKEN;
}

// Whether a `using` is followed, on its line, by a name that it declares.
static bool declares_resource(TSLexer *lexer, bool may_be_target) {
  char word[MAX_WORD];
  Gap gap = pass_gap(lexer, LOOK);
  if (gap.has_line_break || !starts_name(gap.first)) return false;
  read_word(lexer, word);
  // `for (using of items)` assigns to a variable named `using`.
  return may_be_target && is(word, "of") ? pass_gap(lexer, LOOK).first == '=' : !is_operator(word);
}

// Whether what follows could not follow a name. Outside its function, the word is then meant as a keyword, and a rule says so.
static bool is_plainly_operand(Gap gap, const char *word) {
  if (gap.has_line_break) return false;
  return starts_name(gap.first) ? !is_operator(word) && !is(word, "of") : is_digit(gap.first) || is_one_of(gap.first, "\"'~{");
}

// The top level may be a module's or a script's. There `await` is a keyword if it can be, and a rule undoes that in a script.
static bool may_be_operand(TSLexer *lexer, Gap gap, const char *word) {
  if (starts_name(gap.first)) return !is_operator(word) && !is_statement_word(word);
  if (gap.first == '/') return !gap.has_line_break && !is_space(gap.second) && gap.second != '=';
  if (gap.first == '<') return starts_name(gap.second) || gap.second == '>';
  if (gap.first == '-' && gap.second != '-') return gap.second != '=';
  if (!is_one_of(gap.first, "(.+-!")) return is_digit(gap.first) || is_one_of(gap.first, "\"'`~[{@");
  if (gap.first != '-') advance(lexer);
  if (gap.first == '.') return is_digit(lexer->lookahead);
  if (gap.first == '(') return pass_gap(lexer, LOOK).first != ')';
  bool is_step = gap.first != '!' && take(lexer, gap.first);
  return is_step ? starts_name(lexer->lookahead) : lexer->lookahead != '=';
}

static enum Token after_await(const Scanner *scanner, uint8_t context, TSLexer *lexer, const bool *valid) {
  char word[MAX_WORD] = "";
  Gap gap = pass_gap(lexer, LOOK);
  if (starts_name(gap.first)) read_word(lexer, word);
  if (valid[AWAIT_USING] && !gap.has_line_break && is(word, "using") && declares_resource(lexer, false)) return AWAIT_USING;
  if ((context & IN_ASYNC) || is_plainly_operand(gap, word)) return AWAIT;
  return scanner->depth == 0 && may_be_operand(lexer, gap, word) ? AWAIT_OR_NAME : NO_TOKEN;
}

static enum Token after_yield(uint8_t context, TSLexer *lexer) {
  char word[MAX_WORD] = "";
  Gap gap = pass_gap(lexer, LOOK);
  if (starts_name(gap.first)) read_word(lexer, word);
  if (!(context & IN_GENERATOR)) return is_plainly_operand(gap, word) ? YIELD : NO_TOKEN;
  return gap.has_line_break || gap.first == 0 || is_one_of(gap.first, ",;:)]}") || is(word, "in") ? BARE_YIELD : YIELD;
}

static enum Token after_let(TSLexer *lexer, const bool *valid) {
  char word[MAX_WORD];
  Gap gap = pass_gap(lexer, LOOK);
  // No statement starts with `let [`. Where no declaration can stand, a line break ends the statement `let`.
  if (gap.first != '[' && !valid[LET] && gap.has_line_break) return NO_TOKEN;
  if (starts_name(gap.first)) {
    read_word(lexer, word);
    if (is_operator(word) || (gap.has_line_break && (is_statement_word(word) || is_expression_word(word)))) return NO_TOKEN;
  } else if (gap.first != '[' && gap.first != '{' && (gap.has_line_break || !is_digit(gap.first))) {
    return NO_TOKEN;
  }
  return valid[LET] ? LET : MISPLACED_LET;
}

static enum Token after_async(TSLexer *lexer) {
  char word[MAX_WORD];
  Gap gap = pass_gap(lexer, LOOK);
  if (gap.has_line_break) return NO_TOKEN;
  if (gap.first == '(') return ASYNC_CALL;
  if (!starts_name(gap.first)) return NO_TOKEN;
  read_word(lexer, word);
  // `for await (async of items)` assigns to a variable named `async`.
  return is_operator(word) || (is(word, "of") && pass_gap(lexer, LOOK).first != '=') ? NO_TOKEN : ASYNC;
}

// A modifier is followed by its member's name. Otherwise it is the name.
static enum Token after_modifier(TSLexer *lexer, enum Token modifier) {
  Gap gap = pass_gap(lexer, LOOK);
  if (gap.has_line_break && (modifier == ASYNC_METHOD || modifier == ACCESSOR)) return NO_TOKEN;
  const char *marks = modifier == STATIC ? "\"'[#.*{" : modifier == ASYNC_METHOD ? "\"'[#.*" : "\"'[#.";
  return starts_name(gap.first) || is_digit(gap.first) || is_one_of(gap.first, marks) ? modifier : NO_TOKEN;
}

static bool may_start_keyword(int32_t c, const bool *valid) {
  switch (c) {
  case 'a': return valid[AWAIT] || valid[ASYNC] || valid[ASYNC_METHOD];
  case 'c': return valid[DECLARING_CLASS];
  case 'f': return valid[DECLARING_FUNCTION];
  case 'g': case 's': return valid[GET];
  case 'l': return valid[LET] || valid[MISPLACED_LET];
  case 'u': return valid[USING];
  case 'y': return valid[YIELD];
  default: return false;
  }
}

static enum Token scan_keyword(const Scanner *scanner, TSLexer *lexer, const bool *valid) {
  uint8_t context = scanner->depth == 0 ? 0 : scanner->contexts[(scanner->depth < MAX_DEPTH ? scanner->depth : MAX_DEPTH) - 1];
  char word[MAX_WORD];
  read_word(lexer, word);
  lexer->mark_end(lexer);
  if (is(word, "function")) return DECLARING_FUNCTION;
  if (is(word, "class")) return DECLARING_CLASS;
  if (is(word, "let")) return after_let(lexer, valid);
  if (is(word, "await")) return after_await(scanner, context, lexer, valid);
  if (is(word, "yield")) return after_yield(context, lexer);
  if (is(word, "using")) return declares_resource(lexer, true) ? USING : NO_TOKEN;
  if (is(word, "async")) return valid[ASYNC_METHOD] ? after_modifier(lexer, ASYNC_METHOD) : after_async(lexer);
  enum Token modifier = is(word, "get") ? GET : is(word, "set") ? SET : is(word, "static") ? STATIC : is(word, "accessor") ? ACCESSOR : NO_TOKEN;
  return modifier == NO_TOKEN ? NO_TOKEN : after_modifier(lexer, modifier);
}

static enum Token scan_template_text(TSLexer *lexer) {
  for (enum Token token = NO_TOKEN;; token = TEMPLATE_TEXT) {
    lexer->mark_end(lexer);
    int32_t c = lexer->lookahead;
    if (c == '`' || is_at_end(lexer)) return token;
    advance(lexer);
    if (c == '$' && lexer->lookahead == '{') return token;
    if (c == '\\' && !is_at_end(lexer)) advance(lexer);
  }
}

// Text that is only spaces gets no node.
static enum Token scan_jsx_text(TSLexer *lexer) {
  enum Token token = NO_TOKEN;
  while (is_space(lexer->lookahead)) lexer->advance(lexer, true);
  for (; !is_one_of(lexer->lookahead, "{}<>") && !is_at_end(lexer); token = JSX_TEXT) advance(lexer);
  return token;
}

// It may span lines, so the generated lexer must not have it: in a broken text, that tries all of its tokens.
static enum Token scan_jsx_string(TSLexer *lexer) {
  int32_t quote = lexer->lookahead;
  do advance(lexer);
  while (lexer->lookahead != quote && !is_at_end(lexer));
  return take(lexer, quote) ? JSX_STRING : NO_TOKEN;
}

static enum Token enter(Scanner *scanner, enum Token token, enum Token first_of_sort) {
  if (scanner->depth < MAX_DEPTH) scanner->contexts[scanner->depth] = (uint8_t)(token - first_of_sort);
  scanner->depth++;
  return token;
}

// Where no empty token can come, a comment is given as soon as it has been read.
static enum Token scan_plainly(Scanner *scanner, TSLexer *lexer, const bool *valid) {
  Gap gap = {0};
  bool is_at_file_start = lexer->is_at_included_range_start(lexer);
  for (; is_space(lexer->lookahead); lexer->advance(lexer, true)) gap.has_line_break |= is_line_break(lexer->lookahead);
  if (valid[JSX_STRING] && is_one_of(lexer->lookahead, "\"'")) return scan_jsx_string(lexer);
  if (may_start_keyword(lexer->lookahead, valid)) return scan_keyword(scanner, lexer, valid);
  enum Token comment = pass_comment(lexer, &gap, gap.has_line_break || is_at_file_start);
  if (comment == NO_TOKEN) return NO_TOKEN;
  lexer->mark_end(lexer);
  scanner->comments_ahead = pass_rest_of_gap(lexer, LOOK, gap, is_at_file_start).comments;
  return comment;
}

static enum Token scan(Scanner *scanner, TSLexer *lexer, const bool *valid) {
  if (valid[RECOVERING]) return NO_TOKEN;
  if (valid[TEMPLATE_TEXT]) return scan_template_text(lexer);
  if (valid[JSX_TEXT]) return scan_jsx_text(lexer);
  if (scanner->comments_ahead > 0) {
    Gap gap = {0};
    while (is_space(lexer->lookahead)) lexer->advance(lexer, true);
    scanner->comments_ahead--;
    return pass_comment(lexer, &gap, true);
  }
  if (scanner->is_at_forbidden_break) {
    scanner->is_at_forbidden_break = false;
    pass_gap(lexer, TAKE);
    return FORBIDDEN_LINE_BREAK;
  }
  bool may_end = valid[INSERTED_SEMICOLON] || valid[DOT] || valid[ARROW] || valid[THROWN];
  bool may_enter = false;
  for (enum Token token = ENTER_FUNCTION; token <= ENTER_ASYNC_BODY; token++) may_enter |= valid[token];
  if (!may_end && !may_enter && !valid[LEAVE]) return scan_plainly(scanner, lexer, valid);

  lexer->mark_end(lexer);
  Gap gap = pass_gap(lexer, SKIP);
  // After `static`, a member may come in place of a block.
  if (valid[ENTER_BODY] && (!valid[GET] || gap.first == '{')) return enter(scanner, ENTER_BODY, ENTER_BODY);
  if (valid[ENTER_ASYNC_BODY]) return enter(scanner, ENTER_ASYNC_BODY, ENTER_BODY);
  for (enum Token token = ENTER_FUNCTION; gap.first == '(' && token <= ENTER_ASYNC_GENERATOR; token++) {
    if (valid[token]) return enter(scanner, token, ENTER_FUNCTION);
  }
  if (valid[LEAVE] || (may_end && (gap.has_line_break || gap.first == '}' || gap.first == 0))) {
    enum Token token = at_boundary(lexer, gap, valid);
    if (token == LEAVE && scanner->depth > 0) scanner->depth--;
    if (token == FORBIDDEN_LINE_BREAK) {
      scanner->is_at_forbidden_break = true;
      return GAP_SEEN;
    }
    if (token != NO_TOKEN) return token;
  } else if (gap.comments == 0 && may_start_keyword(gap.first, valid)) {
    return scan_keyword(scanner, lexer, valid);
  }
  // In `a?.5:b` there is no `?.`.
  if (gap.first == '?' && gap.comments == 0 && take(lexer, '?')) {
    lexer->mark_end(lexer);
    return take(lexer, '.') && is_digit(lexer->lookahead) ? QUESTION : NO_TOKEN;
  }
  // Looking through the rest of the gap again after each comment would take quadratic time.
  if (gap.comments > 1 || gap.has_html_comment) {
    scanner->comments_ahead = gap.comments;
    return GAP_SEEN;
  }
  return NO_TOKEN;
}

bool tree_sitter_ecmascript_external_scanner_scan(void *scanner, TSLexer *lexer, const bool *valid) {
  enum Token token = scan(scanner, lexer, valid);
  lexer->result_symbol = token;
  return token != NO_TOKEN && valid[token];
}

void *tree_sitter_ecmascript_external_scanner_create(void) { return calloc(1, sizeof(Scanner)); }

void tree_sitter_ecmascript_external_scanner_destroy(void *scanner) { free(scanner); }

unsigned tree_sitter_ecmascript_external_scanner_serialize(void *payload, char *buffer) {
  const Scanner *scanner = payload;
  unsigned length = offsetof(Scanner, contexts) + (scanner->depth < MAX_DEPTH ? scanner->depth : MAX_DEPTH);
  memcpy(buffer, scanner, length);
  return length;
}

void tree_sitter_ecmascript_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  Scanner *scanner = payload;
  scanner->comments_ahead = scanner->is_at_forbidden_break = scanner->depth = 0;
  if (length > 0) memcpy(scanner, buffer, length);
}
