// An import of a header that is still being included is skipped, with a warning.
// file: main.i
module main;
#import "egg.ih"
// file: egg.ih
#import "hen.ih"
// file: hen.ih
#import "egg.ih" // warning: import-cycle
