// Node runs a file that is not said to be a script as the body of a function.
new.target;
return;
