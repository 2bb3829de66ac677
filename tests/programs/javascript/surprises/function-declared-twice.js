// Of two functions of one name, the later one's body is hoisted.
/*surprises later-function*/run();
function run() { return 1; }
function run() { return 2; }
