// A header that is not beside the file is looked for in the include folders.
// options: -I include
// file: main.i
module main;
#import "far.ih"
int copy = /*use far*/far;
// file: include/far.ih
int /*def far*/far;
