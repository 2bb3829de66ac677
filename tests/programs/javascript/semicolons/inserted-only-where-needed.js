// A line break ends a statement only if the next token cannot go on with it.
let /*def a*/a
[/*use a*/a] = [1]
let /*def b*/b = /*use a*/a
(/*use b*/b) // error: dead-zone
let /*def c*/c = 1
++/*use c*/c
const d = () => {}
(/*use c*/c)
let e
/c/g.test("c") /*
*/ e
do e--; while (e) e
let f = e
.5
f = e /* one */ /* two */ // three
  instanceof Object
f = e
  ?.5:0
