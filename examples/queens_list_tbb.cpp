// The kernel `queens-list` with oneTBB's task groups. It prints the count and the time that it took.
//
//   c++ -O2 -o tbb examples/queens_list_tbb.cpp -ltbb
//   queenside bench queens-list -n 12 --command 'tbb=./tbb {n} {threads}' --time-pattern 'in (.*)'

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>

constexpr int max_n = 32;

struct List {
    int n, rows;
    std::array<unsigned char, max_n> columns;

    // The first safe column of the next row from `column` on, or `n` if there is none.
    int safe_column(int column) const {
        while (column < n && is_attacked(column)) column++;
        return column;
    }

    bool is_attacked(int column) const {
        for (int row = 0; row < rows; row++) {
            int apart = std::abs(columns[row] - column);
            if (apart == 0 || apart == rows - row) return true;
        }
        return false;
    }
};

// Every legal child is a task, with its own copy of the list.
static unsigned long long count(const List &list) {
    if (list.rows == list.n) return 1;
    int column = list.safe_column(0), children = 0;
    if (column == list.n) return 0;
    std::array<unsigned long long, max_n> counts;
    tbb::task_group group;
    for (; column < list.n; column = list.safe_column(column + 1)) {
        List child = list;
        child.columns[child.rows++] = static_cast<unsigned char>(column);
        group.run([child, &result = counts[children++]] { result = count(child); });
    }
    group.wait();
    return std::accumulate(counts.begin(), counts.begin() + children, 0ULL);
}

int main(int argc, char **argv) {
    int n = argc == 3 ? std::atoi(argv[1]) : -1, threads = argc == 3 ? std::atoi(argv[2]) : 0;
    if (n < 0 || n > max_n || threads < 1) {
        std::fprintf(stderr, "usage: %s N THREADS, with N from 0 to %d\n", argv[0], max_n);
        return 2;
    }
    tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena arena(threads);
    auto count_board = [&](int side) { return arena.execute([=] { return count(List{side, 0, {}}); }); };
    count_board(9);  // Starts the threads, which is not timed.
    auto started = std::chrono::steady_clock::now();
    unsigned long long total = count_board(n);
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - started;
    std::printf("%llu in %.9f s\n", total, time.count());
}
