// The `#` of a directive must be in the first column.
// file: main.i
module main;
  #import "sizes.ih" // error: bad-directive
// file: sizes.ih
extern int size;
