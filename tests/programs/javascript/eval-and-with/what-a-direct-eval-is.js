// Parentheses leave an `eval` direct. A template, `?.` or a comma do not.
function a() { ((eval))("x"); /*status missing uncertain*/x; }
function b() { eval`x`; eval?.("x"); (0, eval)("x"); /*status missing*/y; } // error: not-defined
