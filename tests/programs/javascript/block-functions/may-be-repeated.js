// In sloppy code the plain functions of one block may repeat each other, and are still also a `var`.
{ { function /*def deep*/deep() {} function deep() {} } }
/*use deep*/deep();
