// A comment is about a line of its own file.
// file: main.i
module main;
#import "other.ih"
start main : void -> void { absent = 1; } // error: missing-declaration
// file: other.ih
helper : void -> void { absent = 1; } // resolve-ignore: missing-declaration
