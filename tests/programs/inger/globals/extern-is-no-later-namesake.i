// An `extern` above a use is not told to come too late, though the use means the definition.
module m;
extern int size;
f : void -> void { /*surprises none*/size = 1; }
int size = 0;
