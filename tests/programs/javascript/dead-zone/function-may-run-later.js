// A use inside a function may run after the declaration below it, so it is no error.
const later = () => /*use early*/early;
let /*def early*/early = 1;
later();
