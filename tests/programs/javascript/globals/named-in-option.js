// `--global` names globals that some other script provides.
// options: --global one,two --global three
/*status built-in*/one(/*status built-in*/two, /*status built-in*/three);
four; // error: not-defined
