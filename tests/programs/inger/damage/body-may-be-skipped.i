// A prototype is not said to lack a body if its name is in text that the parser had to guess at.
module m;
run : void -> void;
int between;
int int run; // error: syntax
