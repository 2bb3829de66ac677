(class_declaration name: (identifier) @type)
(new_object name: (identifier) @type)
(_ type: (identifier) @type)
(array_type element: (identifier) @type)
[(primitive_type) (void_type)] @type.builtin

(constructor_declaration name: (identifier) @constructor)
(function_declaration name: (identifier) @function.method)
(call callee: (identifier) @function.method)
(call callee: (member_access name: (identifier) @function.method))
["print" "read"] @function.builtin

(parameter name: (identifier) @variable.parameter)
(member_access name: (identifier) @property)
(this) @variable.builtin
(null) @constant.builtin
(integer) @number
(comment) @comment

["class" "else" "if" "new" "return" "while"] @keyword
["=" "==" "!=" "<" ">" "<=" ">=" "+" "-" "*" "/" "%" "!" "&&" "||"] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" "."] @punctuation.delimiter
