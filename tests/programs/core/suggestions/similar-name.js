// A missing name may be a misspelling of one that is in view.
let /*def total*/total;
{ /*suggests total*/totel; } // error: missing-declaration
