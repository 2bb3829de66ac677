// `#import` is the only directive, and a botched one might have declared any name.
module m;
#include "stdio.h" // error: bad-directive
f : void -> void { /*status failed-import*/puts("hello"); }
