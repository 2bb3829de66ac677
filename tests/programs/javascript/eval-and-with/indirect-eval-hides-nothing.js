// An indirect `eval` runs as global code, so it declares nothing in the function that calls it.
let size;
function run(code) { (0, eval)(code); eval?.(code); return /*status resolved*/size; }
