// A declaration may not hide another.
// options: --rules no-shadowing
module m;
int size;
measure : int size -> void { } // error: shadowing
