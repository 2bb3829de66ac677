// A header has no `module` line, even when it is checked on its own.
// file: limits.ih
extern int limit;
