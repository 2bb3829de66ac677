// A function that is called above its declaration is told to be hoisted.
/*surprises surprise-hoisted-function*/run();
function run() {}
/*surprises none*/run();
