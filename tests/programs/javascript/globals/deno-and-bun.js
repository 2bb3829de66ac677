// Each runtime's own global is known only in its environment.
// options: --env deno
/*status built-in*/Deno.exit();
Bun.sleep(1); // error: not-defined
