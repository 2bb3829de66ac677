// options: -I include
// file: main.i
module main;
early : void -> int { return (/*use print*/print(limit)); } // error: use-before-declaration
#import "io.ih"
#import "io.ih"
#import "far.ih" and more // warning: text-after-import
late : void -> int { return (/*use limit*/limit + /*use far*/far); }
// file: other.i
module other;
#import "io.ih"
// file: io.ih
#import "limits.ih"
extern /*def print*/print : int value -> int;
int broken = absent; // error: undeclared-name
// file: limits.ih
#import "io.ih" // warning: import-cycle
extern int /*def limit*/limit;
// file: include/far.ih
int /*def far*/far;
