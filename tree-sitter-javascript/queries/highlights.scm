[(comment) (html_comment) (hash_bang_line)] @comment

[(string) (string_fragment) (regex) "`"] @string

(number) @number

[(true) (false) (null)] @constant.builtin

[(this) (super)] @variable.builtin

(identifier) @variable

[(property_identifier) (private_property_identifier)] @property

(statement_identifier) @label

[
  "accessor" "as" "async" "await" "break" "case" "catch" "class" "const" "continue" "debugger" "default" "delete" "do" "else"
  "export" "extends" "finally" "for" "from" "function" "get" "if" "import" "in" "instanceof" "let" "new" "of" "return" "set"
  "static" "switch" "throw" "try" "typeof" "using" "var" "void" "while" "with" "yield"
] @keyword
