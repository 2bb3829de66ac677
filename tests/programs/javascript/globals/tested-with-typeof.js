// `typeof` accepts an undeclared name, so a name that is tested with it is one that may be absent.
if (typeof /*status optional*/define === "function") /*status optional*/define();
