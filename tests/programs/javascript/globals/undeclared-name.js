// A name that is neither declared nor a global cannot be used.
function run() { /*status missing*/ /*searched body function script*/absent(); } // error: not-defined
run();
