// An `extern` with an initialiser is taken as a definition, with a warning.
module m;
extern int size = 1; // warning: extern-with-definition
