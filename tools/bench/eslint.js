/** espree and eslint-scope on a file or a whole tree, in one process: `node eslint.js SOURCE_TYPE PATH`. */

import { analyse } from '../lib/eslint.js';
import { filesUnder } from '../lib/packages.js';

const [sourceType, start] = process.argv.slice(2);
for (const file of filesUnder(start)) analyse(file, sourceType);
