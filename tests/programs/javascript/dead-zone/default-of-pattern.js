// A pattern's default is worked out before any of its names has a value.
function area({ side } = { side }) {} // error: dead-zone
const [[a] = [a], b = a] = []; // error: dead-zone
