// An import that fails gives one message, and the rest is still resolved.
// file: main.i
module main;
int /*def own*/own;
#import "absent.ih" // error: import-not-found
#include "stdio.h" // error: bad-directive
#import "whole.ih"
main : void -> void { fromAbsent(/*use own*/own); }
// file: whole.ih
module whole; // error: module-line-in-header
