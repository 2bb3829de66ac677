// The name `eval` is looked up before the code that it is given can declare anything.
function run(code) { /*status built-in*/eval(code); }
