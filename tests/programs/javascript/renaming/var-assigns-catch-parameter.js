// The initialiser of a `var` assigns to the `catch` parameter of its name, so a rename must keep the two alike.
try { throw 1; } catch (/*def parameter*/reason) { var /*def var*/reason = 2; }
// holds: named_as(@var, @parameter)
