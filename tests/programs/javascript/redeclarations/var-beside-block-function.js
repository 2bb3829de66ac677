// A function in a block is a lexical declaration, which a `var` may not repeat.
{ function step() {} var step; } // error: redeclaration
