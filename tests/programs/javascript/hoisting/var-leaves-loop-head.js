// A `var` in the head of a loop is in scope before the loop and after it.
/*use var*/total;
for (var /*def var*/total = 0; total < 1; total++) { var total; }
/*use var*/total;
