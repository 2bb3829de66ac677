int stray; // error: module-line-missing
