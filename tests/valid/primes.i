// Inger: a sieve, and a count of what it leaves.
module primes;

extern show : int value -> void;

int limit = 50;
bool crossed[50];

gcd : int a, b -> int {
    while (b != 0) do {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return (a);
}

cross : int step; bool *table -> void {
    int at = step * 2;
    while (at < limit) do {
        table[at] = true;
        at = at + step;
    }
}

start main : void -> void {
    int n = 2, found = 0;
    while (n < limit) do {
        if (!crossed[n]) {
            cross(n, crossed);
            found = found + 1;
        } else {
            show(gcd(n, limit));
        }
        n = n + 1;
    }
    switch (found) {
        case 0 {
            show(-1);
        }
        default {
            show(found);
        }
    }
}
