// Every function but an arrow has an `arguments` object, which no text declares.
function count() { return /*use none*/ /*searched body function*/arguments.length; }
const arrow = () => arguments; // error: not-defined
