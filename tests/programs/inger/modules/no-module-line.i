// A source file starts with a `module` line. // error: module-line-missing
int stray;
