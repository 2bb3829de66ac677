// The globals of the language, of browsers and of Node need no declaration.
/*status built-in*/console.log(undefined, window, self, WebKitCSSMatrix, process);
