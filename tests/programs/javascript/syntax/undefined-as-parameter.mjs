// `undefined` is not a keyword, so it may be the parameter of an arrow function.
const constant = (undefined => 1)
const identity = (/*def parameter*/undefined => /*use parameter*/undefined)
