// Any number of `extern` declarations and one definition are one symbol, and a use means the definition.
module m;
extern int size;
extern int size;
f : void -> int { return (/*use definition*/size); }
int /*def definition*/size = 1;
