// A later block is never said to have closed, even when no better reason is left.
// options: --without reject-unopened
/*rejected none*/a; // error: missing-declaration
{ let a; }
