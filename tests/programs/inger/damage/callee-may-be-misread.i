// A call is not checked against a heading that the parser had to guess at.
module m;
pair : int a b -> void { } // error: syntax
f : void -> void { pair(); }
