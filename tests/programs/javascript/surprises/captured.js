// A function's variable that an inner function uses is captured. A global, or a function's own name, is not.
let shared = 0;
function outer(count = 0) {
    /*surprises none*/count++;
    const again = function self() { /*surprises none*/self(); };
    return () => /*surprises surprise-captured*/count + /*surprises none*/shared + again.length;
}
