// A declaration is not compared with one that the parser had to guess at.
module m;
extern number size; // error: syntax
int size = 1;
