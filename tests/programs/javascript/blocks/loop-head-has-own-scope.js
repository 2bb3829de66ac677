// A `let` or `const` in the head of a loop is visible in that loop alone.
for (const /*def key*/key in {}) /*use key*/key;
/*rejected key:reject-closed*/key; // error: not-defined
