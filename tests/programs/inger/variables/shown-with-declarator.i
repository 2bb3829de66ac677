// An editor takes a variable to run over its whole declarator.
module m;
int /*mark declarator*/*/*def variable*/next = 0;
// holds: shown_over(@variable, @declarator)
