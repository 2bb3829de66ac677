// A plain `catch` parameter does not stop a block function from being a `var` too.
try { throw 1; } catch (step) { { function /*def block*/step() {} } }
/*use block*/step();
