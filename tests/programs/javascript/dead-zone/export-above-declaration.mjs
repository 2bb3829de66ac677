// An export list reads no value, so it may stand above the declaration.
export { /*use size*/size };
let /*def size*/size;
