(function name: (identifier) @function)
(call callee: (identifier) @function)
(module_line name: (identifier) @module)
(label_statement name: (identifier) @label)
(goto_statement name: (identifier) @label)
(parameter_group (declarator name: (identifier) @variable.parameter))

[(primitive_type) "void"] @type.builtin
(boolean) @constant.builtin
[(integer) (float)] @number
[(string) (character)] @string
[(line_comment) (block_comment)] @comment
(directive) @keyword.directive

[
  "break" "case" "continue" "default" "do" "else" "extern" "goto_considered_harmful" "if" "label" "module" "return"
  "start" "switch" "while"
] @keyword
