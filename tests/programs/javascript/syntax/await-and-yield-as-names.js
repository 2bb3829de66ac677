// In a script, `await` and `yield` are names outside the functions that reserve them.
function /*def await*/await() {}
var /*def yield*/yield;
/*use await*/await (1);
/*use yield*/yield = 1;
/*use yield*/yield (2);
async function* both() { await (1); yield (2); }
