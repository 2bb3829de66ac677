// A global variable may be defined only once.
module m;
int count;
int count; // error: duplicate-declaration
