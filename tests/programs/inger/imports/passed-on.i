// The names that a header imports are visible too.
// file: main.i
module main;
#import "io.ih"
int copy = /*use limit*/limit;
// file: io.ih
#import "limits.ih"
// file: limits.ih
extern int /*def limit*/limit;
