// A script may have the comments of HTML.
let /*def a*/a = 2; <!-- absent
--> absent
/*
*/ --> absent
while (/*use a*/a --> 0);
