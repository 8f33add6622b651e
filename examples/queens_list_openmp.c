/* The kernel `queens-list` with OpenMP tasks. It prints the count and the time that it took.
 *
 *   cc -O2 -fopenmp -o openmp examples/queens_list_openmp.c
 *   queenside bench queens-list -n 12 --command 'openmp=./openmp {n} {threads}' --time-pattern 'in (.*)'
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_N = 32 };

struct list {
    int n, rows;
    unsigned char columns[MAX_N];
};

static int is_safe(const struct list *list, int column) {
    for (int row = 0; row < list->rows; row++) {
        int apart = abs(list->columns[row] - column);
        if (apart == 0 || apart == list->rows - row) return 0;
    }
    return 1;
}

/* Every legal child is a task, with its own copy of the list. */
static unsigned long long count(const struct list *list) {
    if (list->rows == list->n) return 1;
    unsigned long long counts[MAX_N], sum = 0;
    int children = 0;
    for (int column = 0; column < list->n; column++) {
        if (!is_safe(list, column)) continue;
        struct list child = *list;
        child.columns[child.rows++] = (unsigned char)column;
        unsigned long long *result = &counts[children++];
#pragma omp task firstprivate(child, result)
        *result = count(&child);
    }
    if (children == 0) return 0;
#pragma omp taskwait
    while (children > 0) sum += counts[--children];
    return sum;
}

static unsigned long long count_on(int n, int threads) {
    struct list empty = {.n = n};
    unsigned long long total = 0;
#pragma omp parallel num_threads(threads)
#pragma omp single
    total = count(&empty);
    return total;
}

int main(int argc, char **argv) {
    int n = argc == 3 ? atoi(argv[1]) : -1, threads = argc == 3 ? atoi(argv[2]) : 0;
    if (n < 0 || n > MAX_N || threads < 1) {
        fprintf(stderr, "usage: %s N THREADS, with N from 0 to %d\n", argv[0], MAX_N);
        return 2;
    }
    count_on(9, threads); /* Starts the threads, which is not timed. */
    double started = omp_get_wtime();
    unsigned long long total = count_on(n, threads);
    printf("%llu in %.9f s\n", total, omp_get_wtime() - started);
    return 0;
}
