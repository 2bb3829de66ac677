// Each `*` is a part of the type of its own declarator only.
module m;
extern int *first, second, **third;
int *first;
int second;
int *third; // error: conflicting-declaration
