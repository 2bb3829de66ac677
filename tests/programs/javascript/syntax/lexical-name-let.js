// A lexical declaration cannot be named `let`, even in sloppy code.
{ const let = 1; } // error: let-named-let
