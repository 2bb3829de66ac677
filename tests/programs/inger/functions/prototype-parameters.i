// The parameters of a prototype must differ, and are visible nowhere else.
module m;
extern f : int a, a -> void; // error: duplicate-declaration
int b = a; // error: undeclared-name
