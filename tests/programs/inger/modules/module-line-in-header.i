// A header has no `module` line.
// file: main.i
module main;
#import "whole.ih"
// file: whole.ih
module whole; // error: module-line-in-header
