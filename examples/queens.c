/* An outside program for the comparison. It prints its count, and that is all it needs to do:
 *
 *     cc -O2 -o queens examples/queens.c
 *     queenside bench -n 8..13 --command 'c=./queens {n}'
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t count(uint32_t open, uint32_t left, uint32_t right) {
    uint64_t found = open == 0;
    for (uint32_t safe = open & ~(left | right); safe != 0; safe &= safe - 1) {
        uint32_t queen = safe & -safe;
        found += count(open ^ queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return found;
}

int main(int argc, char **argv) {
    char *end = NULL;
    long n = argc == 2 ? strtol(argv[1], &end, 10) : -1;
    /* The count of the next board would pass 64 bits. */
    if (n < 0 || n > 28 || end == argv[1] || *end != '\0') {
        fputs("usage: queens N, with N from 0 to 28\n", stderr);
        return 2;
    }
    printf("%" PRIu64 "\n", count((UINT32_C(1) << n) - 1, 0, 0));
    return 0;
}
