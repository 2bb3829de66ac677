// A header is included once, however often it is imported.
// file: main.i
module main;
#import "count.ih"
#import "count.ih"
// file: count.ih
int count;
