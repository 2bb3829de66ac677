// A label outside a function is out of reach, so one inside does not hide it.
// never: shadows(@inner, _)
again: { (() => { /*def inner*/again: ; }); }
