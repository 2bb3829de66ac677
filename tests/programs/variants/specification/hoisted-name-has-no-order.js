// Order applies only in the scope where a declaration is written, and not in one that it is hoisted to.
// options: --rules specification --rules declare-before-use
/*use hoisted*/a;
{ var /*def hoisted*/a; }
