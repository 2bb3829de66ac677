// A header's names are declared where it is imported: its functions are visible above that, and its variables are not.
// file: main.i
module main;
early : void -> int { return (/*use print*/print(limit)); } // error: use-before-declaration
#import "io.ih"
late : void -> int { return (/*use limit*/limit); }
// file: io.ih
extern /*def print*/print : int value -> int;
extern int /*def limit*/limit;
