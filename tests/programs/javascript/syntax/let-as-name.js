// In sloppy code `let` is an ordinary name where it starts no declaration.
var /*def named*/let = "before";
for (/*use named*/let in { after: 0 });
same(/*use named*/let + "!", "after!");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
