// The initialiser of a `var` under `with` may set a property of its name, so a rename must leave it alone.
with ({ size: 1, unit: 1 }) { var /*def var*/size = 2; let /*def let*/unit = 2; }
// holds: pinned(@var)
// never: pinned(@let)
