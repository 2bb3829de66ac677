// `{ __proto__ }` makes a property but `{ __proto__: x }` sets the prototype, so a rename must not expand it.
{ const /*def short*/__proto__ = null; ({ __proto__ }); }
{ const /*def full*/__proto__ = null; ({ key: __proto__ }); }
// holds: pinned(@short)
// never: pinned(@full)
