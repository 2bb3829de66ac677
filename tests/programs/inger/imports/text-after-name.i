// Text after an import's file name is dropped with a warning, and the import still counts.
// file: main.i
module main;
#import "count.ih" and more // warning: text-after-import
int copy = /*use count*/count;
// file: count.ih
int /*def count*/count;
