// The option comes before all else.
// options: --source-type script
with (1);
